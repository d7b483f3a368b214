"""Takes back an import, by replaying what the other imports and the fetches said: see models/versions.py."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext
from twitrank.posts.erasure import erase_deleted_among
from twitrank.posts.models import Account, AccountVersion, Import, Post, PostVersion, StoreState
from twitrank.posts.replay import replay_accounts, replay_posts

_AT_ONCE = 100
_LONGEST_PAUSE_SECONDS = 0.05


@dataclass
class UndoResult:
    removed: int = 0
    in_use: int = 0
    brought_again: int = 0
    restored: int = 0

    def __str__(self) -> str:
        sentences = {
            gettext(
                "Posts put back as the other imports and fetches have them: {restored:,}.", restored=self.restored
            ): self.restored,
            gettext("Kept because editors have graded or marked them: {in_use:,}.", in_use=self.in_use): self.in_use,
            gettext(
                "Kept because another import or a fetch brought them too: {brought_again:,}.",
                brought_again=self.brought_again,
            ): self.brought_again,
        }
        return " ".join(
            [
                gettext("Posts removed: {removed:,}.", removed=self.removed),
                *(line for line, count in sentences.items() if count),
            ]
        )


def undo_import(source: Import, progress: Progress) -> UndoResult:
    """Safe to run again if it is interrupted, and beside other undos. Deleted posts stay deleted.

    What earlier undos had to leave, for the sake of a grade that has gone since, goes too.
    """
    with _short_write():
        source.undo_started_at = timezone.now()
        source.save(update_fields=["undo_started_at"])
        imports = Import.undone_ids()
    undone = _undo_posts(source, imports, progress)
    accounts = _brought_by(imports, Account.objects.values_list("pk"), AccountVersion.objects.values_list("account"))
    for done, keys in enumerate(chunks(sorted(accounts), _AT_ONCE)):
        progress.report(done * _AT_ONCE, len(accounts), gettext("Undoing accounts"))
        with _short_write():
            replay_accounts(keys, imports)
    source.undone_at = timezone.now()
    source.save(update_fields=["undone_at"])
    return undone


def _undo_posts(source: Import, imports: Collection[int], progress: Progress) -> UndoResult:
    undone = UndoResult()
    kept: set[int] = set()
    # Another writer may give a post a new key meanwhile, so this looks again until it finds no more.
    while posts := _brought_by(imports, Post.objects.values_list("pk"), PostVersion.objects.values_list("post")) - kept:
        for done, keys in enumerate(chunks(sorted(posts), _AT_ONCE)):
            progress.report(done * _AT_ONCE, len(posts), gettext("Undoing posts"))
            with _short_write():
                replayed = replay_posts(keys, imports)
                erase_deleted_among([new for old, new in replayed.rebuilt if new != old])
            kept.update(post.id for post in replayed.protected)
            undone.removed += replayed.removed
            undone.restored += replayed.changed
            undone.in_use += sum(post.origin == source.pk for post in replayed.protected)
            undone.brought_again += sum(old.origin == source.pk for old, _ in replayed.rebuilt)
    return undone


def _brought_by(imports: Collection[int], rows: QuerySet, versions: QuerySet) -> set[int]:
    """One statement, since another writer may turn a row into versions, or versions into a row, between two."""
    return {key for (key,) in rows.filter(origin__in=imports).union(versions.filter(origin__in=imports)).iterator()}


@contextmanager
def _short_write() -> Iterator[None]:
    """Then waits as long again: there is nothing to prepare between these writes, and others need their turn."""
    started = time.monotonic()
    with transaction.atomic():
        StoreState.lock()
        yield
    time.sleep(min(time.monotonic() - started, _LONGEST_PAUSE_SECONDS))
