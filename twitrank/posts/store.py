"""The one write path. Posts are keyed on (platform, id), so storing twice changes nothing.

Records are written in batches. Each is prepared first and then takes one short transaction, so that the database is
free most of the time and a grade never waits long behind an import.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone

from twitrank.posts import index
from twitrank.posts.accounts import Changes, Sightings
from twitrank.posts.bulk import apply_changes, copy_rows, references_to, select_rows, time_adapter
from twitrank.posts.drafts import FIELDS, Draft, storable
from twitrank.posts.keys import SERIAL_MASK, key_at
from twitrank.posts.merging import before_the_cut, changes_from, clashes
from twitrank.posts.models import Batch, Import, Post, Tally
from twitrank.posts.pace import Pace
from twitrank.posts.record import AccountRecord, Deletion, PostRecord, Record, canonical_id
from twitrank.posts.removal import erase_posts
from twitrank.posts.signals import posts_changing, posts_stored

BATCH_SIZE = 500
_BATCH_BYTES = 60_000  # of text: a Chinese post has five times the tokens of an English one
_SECONDS_BETWEEN_SIGNALS = 1


@dataclass
class Stored:
    keys: list[int] = field(default_factory=list)  # one for each PostRecord, in order
    added_keys: list[int] = field(default_factory=list)
    updated: int = 0
    clashes: int = 0  # records whose id belongs to a post with another text
    erased: int = 0
    accounts: int = 0

    @property
    def added(self) -> int:
        return len(self.added_keys)


def store(records: Iterable[Record], source: Import | None = None) -> Stored:
    total = Stored()
    for stored in store_in_batches(records, source, Pace()):
        total.keys += stored.keys
        total.added_keys += stored.added_keys
        total.updated += stored.updated
        total.clashes += stored.clashes
        total.erased += stored.erased
        total.accounts += stored.accounts
    return total


def store_in_batches(records: Iterable[Record], source: Import | None, pace: Pace) -> Iterator[Stored]:
    """What each batch did, once it is committed. This keeps nothing, so it takes any number of records.

    Waking jobs has its cost, so of the batches that only add posts, one a second is announced, and the last.
    """
    unannounced, announced_at, first_own_account = None, -float("inf"), None
    try:
        for batch in _batches(records, pace):
            write = _Write(batch, source)
            with transaction.atomic():
                write.run(first_own_account)
            first_own_account = first_own_account or min(write.sightings.added, default=None)
            unannounced = write.fresh_batch or unannounced
            if unannounced and (write.rewritten or time.monotonic() > announced_at + _SECONDS_BETWEEN_SIGNALS):
                _announce(unannounced)
                unannounced, announced_at = None, time.monotonic()
            yield write.stored
    finally:
        if unannounced:
            _announce(unannounced)


def find_keys(platform: str | None, ids: Iterable[str]) -> dict[str, int]:
    """The keys of stored posts, by their ids as given. With no platform, an id that two platforms share is left out."""
    found: dict[str, int] = {}
    wanted = list(dict.fromkeys(ids))
    for start in range(0, len(wanted), BATCH_SIZE):
        some = wanted[start : start + BATCH_SIZE]
        as_weibo = {post_id: canonical_id("weibo", post_id) for post_id in some}
        keys: dict[str, dict[str, int]] = {}
        for key, of, source_id in _rows_by_id(("id", "platform", "source_id"), {*some, *as_weibo.values()}):
            if platform in (None, of):
                keys.setdefault(source_id, {})[of] = key
        for post_id in some:
            matches = {of: key for of, key in keys.get(post_id, {}).items() if of != "weibo"}
            matches |= {of: key for of, key in keys.get(as_weibo[post_id], {}).items() if of == "weibo"}
            if len(matches) == 1:
                [found[post_id]] = matches.values()
    return found


def _rows_by_id(columns: Sequence[str], ids: Collection[str]) -> list[Any]:
    return select_rows(Post, columns, "source_id", ids)


def _announce(batch: Batch) -> None:
    transaction.on_commit(partial(posts_stored.send, Post, batch=batch))


def _batches(records: Iterable[Record], pace: Pace) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size, share = 0, pace.batch_share()
    for record in records:
        batch.append(record := storable(record))
        if type(record) is PostRecord:
            size += len(record.text) if record.text.isascii() else len(record.text.encode())
        if len(batch) >= BATCH_SIZE * share or size > _BATCH_BYTES * share:
            yield batch
            batch, size, share = [], 0, pace.batch_share()
    if batch:
        yield batch


class _Write:
    """One batch: prepared when it is made, and written by `run`."""

    def __init__(self, records: Sequence[Record], source: Import | None) -> None:
        now, self.adapt, self.index = timezone.now(), time_adapter(), index.backend()
        self.source, self.sightings = source, Sightings()
        posts = [record for record in records if type(record) is PostRecord]
        self.drafts = [Draft.of_record(record, now) for record in posts]
        self.rows = [self._prepare(draft) for draft in self.drafts]
        self.authors = [self.sightings.of_post(record) for record in posts]
        self.deletions = [record for record in records if type(record) is Deletion]
        self.stored = Stored()
        for record in records:
            if type(record) is AccountRecord:
                self.sightings.of_account(record, now)
                self.stored.accounts += 1
        self.fresh_batch: Batch | None = None  # set if posts were added or rewritten
        self.changes: Changes = {}
        self.rewritten: list[int] = []

    def _prepare(self, post: Draft) -> tuple[tuple[Any, ...], str]:
        return post.row_after_keys(self.adapt), self.index.document(post.tokens, post.platform, post.language)

    def run(self, first_own_account: int | None) -> None:
        self.tally = Tally.lock()
        self.sightings.write()
        known = self._write_posts()
        if self.drafts or (self.source and (self.sightings.added or self.sightings.changes)):
            self._record_batch(known, first_own_account)
        self._erase()

    def _write_posts(self) -> list[Draft]:
        """Returns the posts that were known before."""
        rows = _rows_by_id(FIELDS, {draft.source_id for draft in self.drafts})
        stored = {(post.platform, post.source_id): post for post in map(Draft.of_row, rows)}
        posts: dict[tuple[str, str], Draft] = {}
        new_rows = {}
        for draft, author, row in zip(self.drafts, self.authors, self.rows, strict=True):
            draft.account = author.id if author else None
            identity = draft.platform, draft.source_id
            first = posts.setdefault(identity, draft)
            if first is not draft:
                self.stored.clashes += clashes(first, draft)
                first.change(changes_from(first, draft))
                row = self._prepare(first)
            if identity not in stored:
                new_rows[identity] = row

        new = [posts[identity] for identity in new_rows]
        for post in new:
            post.id = self._next_key(post)
        prepared = list(zip(new, new_rows.values(), strict=True))
        copy_rows(Post, FIELDS, [(post.id, post.account, *row) for post, (row, _) in prepared])
        self.index.add_documents([(post.id, document) for post, (_, document) in prepared])
        known = [(stored[identity], later) for identity, later in posts.items() if identity in stored]
        self._update(known)
        if new or self.rewritten:
            self.tally.posts += len(new)
            self.tally.save()

        posts |= stored
        self.stored.keys = [posts[draft.platform, draft.source_id].id for draft in self.drafts]
        self.stored.added_keys = [post.id for post in new]
        return [post for post, _ in known]

    def _next_key(self, post: Draft) -> int:
        self.tally.serial += 1
        return key_at(post.created_at) | self.tally.serial & SERIAL_MASK

    def _update(self, known: Sequence[tuple[Draft, Draft]]) -> None:
        updates, unindexed, indexed = {}, [], []
        for post, later in known:
            self.stored.clashes += clashes(post, later)
            if not (changes := changes_from(post, later)):
                continue
            entry, undo = post.entry(), _how_to_undo(post, changes)
            post.change(changes)
            if "dated" in changes:
                post.id = self._next_key(post)
                _move(entry.key, post.id)
            if "text" in changes or "dated" in changes:
                unindexed.append(entry)
                indexed.append(post.entry())
                self.rewritten.append(post.id)
            updates[post.id], self.changes[post.id] = changes, undo
        apply_changes(Post, updates)
        if indexed:
            self.index.remove(unindexed)
            self.index.add(indexed)
        self.stored.updated = len(updates)

    def _record_batch(self, known: Sequence[Draft], first_own_account: int | None) -> None:
        added = self.stored.added_keys
        # Accounts that this import made itself go when it is undone, so their changes need no record.
        own_from = first_own_account or float("inf")
        undo = {
            "posts": self.changes,
            "accounts": {key: fields for key, fields in self.sightings.changes.items() if key < own_from},
            "new_accounts": self.sightings.added[:1] + self.sightings.added[-1:],
        }
        batch = Batch.objects.create(
            source=self.source,
            newest_key=max(added + self.rewritten, default=0),
            added=Batch.pack(added),
            rewritten=Batch.pack(self.rewritten),
            seen=Batch.pack([post.id for post in known]),
            changes=msgspec.to_builtins(undo, str_keys=True) if self.source else {},
        )
        self.fresh_batch = batch if added or self.rewritten else None

    def _erase(self) -> None:
        wanted = {(deletion.platform, canonical_id(deletion.platform, deletion.id)) for deletion in self.deletions}
        rows = _rows_by_id(("id", "platform", "source_id", "deleted"), {post_id for _, post_id in wanted})
        if keys := [key for key, platform, post_id, deleted in rows if (platform, post_id) in wanted and not deleted]:
            erase_posts(keys)
            self.stored.erased = len(keys)


def _how_to_undo(post: Draft, changes: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Of a completed text only the place and the mark of the cut are kept: a post's words may have to be erased."""
    undo = {name: (getattr(post, name), value) for name, value in changes.items() if name not in ("text", "tokens")}
    if "text" in changes:
        kept = len(before_the_cut(post.text))
        undo["text"] = ([kept, post.text[kept:]], len(changes["text"]))
    return undo


def _move(key: int, new_key: int) -> None:
    """A key holds its post's time, so a post that learns its time moves, with all that points to it."""
    posts_changing.send(Post, keys=[key])
    for rows, name in references_to(Post):
        rows.filter(**{name: key}).update(**{name: new_key})
    Post.objects.filter(pk=key).update(id=new_key)
