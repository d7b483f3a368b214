"""Takes back an import: the posts that only it brought, and what it changed in known posts and accounts.

An import's batches record each change as `{"posts" | "accounts": {key: {field: [before, after]}}}`, and the first and
last key of their new accounts. A field goes back only if it still holds what the import wrote.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import DateTimeField, Exists, Model, OuterRef
from django.utils import timezone

from twitrank import sql
from twitrank.posts import index
from twitrank.posts.bulk import apply_changes, references_to
from twitrank.posts.models import Account, Batch, Import, Post, Tally
from twitrank.posts.removal import remove_posts
from twitrank.posts.signals import posts_stored
from twitrank.progress import Progress
from twitrank.text.tokens import token_string

_AT_ONCE = 100


@dataclass
class Undone:
    removed: int = 0
    in_use: int = 0
    brought_again: int = 0
    restored: int = 0

    def __str__(self) -> str:
        sentences = {
            f"Known posts put back as they were: {self.restored:,}.": self.restored,
            f"Kept because editors have graded or marked them: {self.in_use:,}.": self.in_use,
            f"Kept because another import or a fetch brought them too: {self.brought_again:,}.": self.brought_again,
        }
        return " ".join([f"Posts removed: {self.removed:,}.", *(line for line, count in sentences.items() if count)])


def undo_import(source: Import, progress: Progress) -> Undone:
    """Safe to run again if it is interrupted. Text that the import erased as deleted cannot come back."""
    undone = Undone()
    earlier_undone = Batch.objects.filter(source__undone_at__isnull=False)
    others = Batch.objects.exclude(source=source).exclude(pk__in=earlier_undone)
    # A post that an undone import added has stayed only for the sake of those that brought it again.
    own = np.union1d(
        _keys(source.batches, "added"), np.intersect1d(_keys(source.batches), _keys(earlier_undone, "added"))
    )
    unwanted = own[~np.isin(own, _keys(others))]
    undone.brought_again = len(own) - len(unwanted)
    for start in range(0, len(unwanted), _AT_ONCE):
        progress.report(start, len(unwanted), "Removing posts")
        keys = unwanted[start : start + _AT_ONCE].tolist()
        with _short_write():
            undone.removed += remove_posts(keys)
        undone.in_use += Post.objects.filter(pk__in=keys).count()
    for key in list(source.batches.order_by("-pk").values_list("pk", flat=True)):
        progress.report(0, None, "Putting back what it changed")
        undone.restored += _reverse(Batch.objects.get(pk=key))
    for changes in (source.batches.all() | earlier_undone).values_list("changes__new_accounts", flat=True):
        if changes:
            _remove_unused_accounts(*changes)
    source.undone_at = timezone.now()
    source.save(update_fields=["undone_at"])
    return undone


@contextmanager
def _short_write() -> Iterator[None]:
    """Then waits as long again: there is nothing to prepare between these writes, and others need their turn."""
    started = time.monotonic()
    with transaction.atomic():
        Tally.lock()
        yield
    time.sleep(min(time.monotonic() - started, 0.05))


def _keys(batches: Any, column: str = "seen") -> np.ndarray:
    return np.frombuffer(b"".join(batches.values_list(column, flat=True).iterator()), dtype=np.int64)


def _reverse(batch: Batch) -> int:
    restored = 0
    for some in sql.chunks(batch.changes.get("posts", {}).items(), _AT_ONCE):
        with _short_write():
            restored += _restore_posts({int(key): fields for key, fields in some})
    for some in sql.chunks(batch.changes.get("accounts", {}).items(), _AT_ONCE):
        with _short_write():
            accounts = Account.objects.in_bulk([int(key) for key, _ in some])
            wanted = {key: _earlier_values(accounts.get(int(key)), fields) for key, fields in some}
            apply_changes(Account, {int(key): values for key, values in wanted.items() if values})
    return restored


def _restore_posts(changes: dict[int, dict[str, Any]]) -> int:
    wanted, rewritten = {}, []
    for post in Post.objects.filter(pk__in=changes, deleted=False):
        # A time that was filled in stays, since the post's key now holds it.
        fields = {name: change for name, change in changes[post.pk].items() if name not in ("created_at", "dated")}
        (kept, cut_mark), whole_length = fields.pop("text", ((0, ""), None))
        values = _earlier_values(post, fields)
        if whole_length == len(post.text):
            text = post.text[:kept] + cut_mark
            values |= {"text": text, "tokens": token_string(text)}
            index.backend().remove([index.Entry(post.pk, post.tokens, post.platform, post.language)])
            index.backend().add(
                [index.Entry(post.pk, values["tokens"], post.platform, values.get("language", post.language))]
            )
            rewritten.append(post.pk)
        else:
            values.pop("language", None)  # it is in the index, and changes only with the text
        if values:
            wanted[post.pk] = values
    apply_changes(Post, wanted)
    if rewritten:
        batch = Batch.objects.create(newest_key=max(rewritten), rewritten=Batch.pack(rewritten))
        transaction.on_commit(lambda: posts_stored.send(Post, batch=batch))
    return len(wanted)


def _earlier_values(row: Model | None, fields: dict[str, Iterable[Any]]) -> dict[str, Any]:
    if row is None:
        return {}
    values = {}
    for name, change in fields.items():
        field = row._meta.get_field(name)
        before, after = (field.to_python(value) if isinstance(field, DateTimeField) else value for value in change)
        if row.serializable_value(name) == after:
            values[name] = before
    return values


def _remove_unused_accounts(first: int, last: int) -> None:
    """Those that have no post left, and that nothing else points to."""
    unused = Account.objects.filter(pk__range=(first, last))
    for rows, name in references_to(Account):
        unused = unused.exclude(Exists(rows.filter(**{name: OuterRef("pk")})))
    with _short_write():
        unused.delete()
