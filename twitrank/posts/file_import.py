"""Stores what a file or folder holds, and keeps the report."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.db.models import Sum
from django.db.models.functions import Length

from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.files.problems import BadRow
from twitrank.platforms.records import PostRecord, Record
from twitrank.posts.formats import ReadOptions, read_posts
from twitrank.posts.models import Batch, Import, LeftOut
from twitrank.posts.repeated_files import repeated_import
from twitrank.posts.scrub import scrub
from twitrank.posts.store import store_in_batches
from twitrank.posts.write_path.throttle import bulk_writes
from twitrank.text.unicode import clean_text

_COUNTS = ("posts", "added", "updated", "clashes", "conflicts", "erased", "accounts", "bad_rows", "skipped_files")
_BYTES_A_KEY = len(Batch.pack([0]))
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_BATCHES_BETWEEN_SAVES = 20


def read_into(
    source: Import, path: Path, progress: Progress, options: ReadOptions | None, files: Sequence[Path] | None = None
) -> None:
    """Safe to run again. If a file breaks off, what came before is stored, and then this raises."""
    run = _Run(source, progress)
    records = run.records(read_posts(path, options, run.on_progress, files, source.reading))
    with bulk_writes() as throttle, _rare_collections():
        try:
            for stored in store_in_batches(records, source, throttle):
                source.posts += len(stored.keys)
                source.added += stored.added
                source.updated += stored.updated
                source.clashes += stored.clashes
                source.conflicts += stored.conflicts
                source.conflicts_with = sorted(stored.conflicts_with.union(source.conflicts_with))
                source.erased += stored.erased
                source.accounts += stored.accounts
                run.report()
        finally:
            run.save()  # also when cancelled, so that the part that was stored can be undone
    if earlier := repeated_import(source):
        source.reading.warn(
            gettext(
                "The new posts repeat the texts of import {earlier}, under other ids. If that was the same file,"
                " its posts are now here twice: undo import {earlier}, or this one.",
                earlier=earlier,
            )
        )
    if source.erased:
        scrub(progress)  # a command has no worker to leave it to
    if run.failure:
        raise run.failure


@contextmanager
def _rare_collections() -> Iterator[None]:
    """An import makes millions of short-lived objects and few cycles, which the collector would keep looking for."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


class _Run:
    def __init__(self, source: Import, progress: Progress) -> None:
        self.source, self.progress = source, progress
        self.done, self.total, self.batches = 0, 0, 0
        self.unsaved: list[LeftOut] = []
        self.failure: UserError | None = None
        source.left_out.all().delete()
        vars(source).update(dict.fromkeys(_COUNTS, 0))
        source.added = (source.batches.aggregate(size=Sum(Length("added")))["size"] or 0) // _BYTES_A_KEY

    def on_progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    def report(self) -> None:
        if self.batches % _BATCHES_BETWEEN_SAVES == 0:
            self.save()
        self.batches += 1
        self.progress.report(self.done, self.total, gettext("{posts:,} posts", posts=self.source.posts))

    def records(self, items: Iterable[Record | BadRow]) -> Iterator[Record | None]:
        """It may run in a thread that has no use of the database."""
        lacking = self.source.reading.lacking
        try:
            for item in items:
                if isinstance(item, BadRow):
                    self.leave_out(item)
                    yield None
                    continue
                if type(item) is PostRecord and not (lacking and item.id and item.created_at and item.platform):
                    for what, value in (("id", item.id), ("time", item.created_at), ("platform", item.platform)):
                        lacking[what] = lacking.get(what, 0) + (not value)
                yield item
        except UserError as error:
            self.failure = error  # raised once the last batch is stored

    def leave_out(self, row: BadRow) -> None:
        if row.line:
            self.source.bad_rows += 1
        else:
            self.source.skipped_files += 1
        file, cause = clean_text(row.file), clean_text(row.cause)
        self.source.reading.leave_out(file, row.line, cause)
        self.unsaved.append(LeftOut(source=self.source, file=file, line=row.line, cause=cause))

    def save(self) -> None:
        unsaved, self.unsaved = self.unsaved, []
        LeftOut.objects.bulk_create(unsaved)
        self.source.save_with_reading([*_COUNTS, "conflicts_with"])
