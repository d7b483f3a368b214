"""The one write path. Posts are keyed on (platform, id), so storing twice changes nothing.

Records are written in batches. Each is prepared first and then takes one short transaction, so that the database is
free most of the time and a grade never waits long behind an import.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from django.db import transaction

from twitrank.platforms.records import PostRecord, Record
from twitrank.platforms.registry import canonical_id, id_spellings
from twitrank.posts.models import Import, Post
from twitrank.posts.write_path.batch import BatchWrite, StoreResult
from twitrank.posts.write_path.bulk import select_rows
from twitrank.posts.write_path.post_rows import storable
from twitrank.posts.write_path.read_ahead import ReadAhead
from twitrank.posts.write_path.throttle import Overlap, Throttle
from twitrank.posts.write_path.updates import announce

BATCH_SIZE = 500
_BATCH_BYTES = 60_000  # of text: a Chinese post has five times the tokens of an English one
_SECONDS_BETWEEN_SIGNALS = 1


def store(records: Iterable[Record], source: Import | None = None) -> StoreResult:
    total = StoreResult()
    for stored in store_in_batches(records, source, Throttle()):
        total.keys += stored.keys
        total.added_keys += stored.added_keys
        total.updated += stored.updated
        total.clashes += stored.clashes
        total.conflicts += stored.conflicts
        total.conflicts_with |= stored.conflicts_with
        total.erased += stored.erased
        total.accounts += stored.accounts
    return total


def store_in_batches(
    records: Iterable[Record | None], source: Import | None, throttle: Throttle
) -> Iterator[StoreResult]:
    """What each batch did, once it is committed. This keeps nothing, so it takes any number of records.

    None takes a record's place in a batch, so that the caller has its turns while nothing is fit to store.
    Waking jobs has its cost, so of the batches that add posts, one a second is announced, and the last.
    """
    unannounced, announced_at = None, -float("inf")
    try:
        with ReadAhead(partial(_next_write, iter(records), source)) as ahead:
            while write := ahead.take(throttle.batch_share()):
                with transaction.atomic():
                    unannounced = write.run(ahead.start if throttle.overlap is Overlap.INSERT else None) or unannounced
                    if throttle.overlap is Overlap.COMMIT:
                        ahead.start()
                ahead.wait()
                if unannounced and time.monotonic() > announced_at + _SECONDS_BETWEEN_SIGNALS:
                    announce(unannounced)
                    unannounced, announced_at = None, time.monotonic()
                yield write.stored
    finally:
        if unannounced:
            announce(unannounced)


def find_keys(platform: str | None, ids: Iterable[str]) -> dict[str, int]:
    """The keys of stored posts, by their ids as given. With no platform, an id that two platforms share is left out."""
    found: dict[str, int] = {}
    wanted = list(dict.fromkeys(ids))
    for start in range(0, len(wanted), BATCH_SIZE):
        some = wanted[start : start + BATCH_SIZE]
        spellings = {post_id: id_spellings(post_id) for post_id in some}
        stored = defaultdict(list)
        rows = select_rows(Post, ("id", "platform", "source_id"), "source_id", set().union(*spellings.values()))
        for key, of, source_id in rows:
            if platform in (None, of):
                stored[source_id].append((of, key))
        for post_id in some:
            matches = [
                key
                for spelling in spellings[post_id]
                for of, key in stored[spelling]
                if canonical_id(of, post_id) == spelling
            ]
            if len(matches) == 1:
                [found[post_id]] = matches
    return found


def _next_write(records: Iterator[Record | None], source: Import | None, share: float) -> BatchWrite | None:
    batch: list[Record] = []
    size = taken = 0
    for record in islice(records, math.ceil(BATCH_SIZE * share)):
        taken += 1
        if record is not None:
            batch.append(record := storable(record))
        if type(record) is PostRecord:
            size += len(record.text) if record.text.isascii() else len(record.text.encode())
        if size > _BATCH_BYTES * share:
            break
    return BatchWrite(batch, source) if taken else None
