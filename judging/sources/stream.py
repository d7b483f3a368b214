"""Keeps Bluesky's stream open while an event or an account is followed there, and stores what they ask for.

The cursor is saved after the posts, so a lost connection or a restart resumes without a gap.
"""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.db import Error, connection
from django.utils import timezone

from judging.sources import fetches
from judging.sources.connections import bluesky_stream, has_stream, public_bluesky, wake
from judging.sources.follows import keep_up_with_query
from judging.sources.models import Fetch, StreamState
from judging.sources.storage import credit, keep
from twitrank.core.backoff import Backoff
from twitrank.core.failures import plain_cause
from twitrank.core.restore_fence import SiteRestored, restore_fence
from twitrank.platforms.bluesky.client import Bluesky
from twitrank.platforms.bluesky.parser import did_of
from twitrank.platforms.errors import CursorTooOld, RateLimited
from twitrank.platforms.keywords import Keywords, Searchable
from twitrank.platforms.records import Deletion, PostRecord, Record
from twitrank.posts.erasure import follow_deletions
from twitrank.text.languages import guess_language

logger = logging.getLogger(__name__)

BATCH_SECONDS = 0.5
REVIEW_SECONDS = 5.0  # how often to look for changes in what is followed
BACKOFF = Backoff(first=timedelta(seconds=1), longest=timedelta(minutes=2))


@dataclass
class Watch:
    events: list[tuple[Fetch, Keywords]]
    accounts: frozenset[str]

    @classmethod
    def load(cls) -> "Watch":
        if not has_stream():
            return cls([], frozenset())
        active = Fetch.objects.filter(platform="bluesky", due_at__isnull=False)
        events = []
        for fetch in active.filter(kind=Fetch.Kind.STREAM).select_related("query"):
            if not keep_up_with_query(fetch):
                continue
            if fetch.until and fetch.until < timezone.now():
                fetches.stop(active.filter(pk=fetch.pk), "The event's window has ended.")
            else:
                events.append((fetch, Keywords(fetch.words)))
        accounts = active.filter(kind=Fetch.Kind.POLL, account__source_id__startswith="did:")
        return cls(events, frozenset(accounts.values_list("account__source_id", flat=True)))

    def __bool__(self) -> bool:
        return bool(self.events or self.accounts)

    @property
    def subscription(self) -> tuple[str, ...]:
        """The accounts to ask for. An event needs the whole stream, which is asked for by naming none."""
        return () if self.events else tuple(sorted(self.accounts))

    def events_of(self, post: PostRecord) -> list[Fetch]:
        if not self.events:
            return []
        searchable = Searchable(post.text)
        return [
            fetch
            for fetch, keywords in self.events
            if keywords.match(searchable)
            and not (fetch.since and post.created_at and post.created_at < fetch.since)  # an imported old post
            and fetch.language in ("", guess_language(post.text, post.language))
        ]


def run(stop: threading.Event) -> None:
    failures = 0
    while not stop.is_set():
        began = time.monotonic()
        try:
            with suppress(SiteRestored), restore_fence():  # a restored site may follow other things
                _listen(stop)
        except Exception as error:  # whatever it was, following must go on
            if time.monotonic() - began > 2 * REVIEW_SECONDS:
                failures = 0
            _note_problem(error)
            pause = error.until - timezone.now() if isinstance(error, RateLimited) else BACKOFF.pause(failures)
            stop.wait(pause.total_seconds())
            failures += 1
    connection.close()


def _listen(stop: threading.Event) -> None:
    """Until the connection is lost, or must be made again because other things are followed."""
    watch, state = Watch.load(), StreamState.current()
    if not watch:
        if state.cursor is not None or state.problem:
            StreamState.change(cursor=None, problem="")
        stop.wait(REVIEW_SECONDS)
        return
    subscription, saved = watch.subscription, state.cursor
    with public_bluesky() as client, bluesky_stream(state.cursor, subscription) as stream:
        StreamState.change(problem="", read_at=timezone.now())
        review_at = time.monotonic() + REVIEW_SECONDS
        while not stop.is_set():
            stored = take(stream.read(BATCH_SECONDS), watch, client)
            reviewing = time.monotonic() >= review_at
            if stored or reviewing or (saved is None and stream.cursor is not None):
                saved = stream.cursor
                StreamState.change(cursor=saved, read_at=timezone.now())
            if reviewing:
                watch, review_at = Watch.load(), time.monotonic() + REVIEW_SECONDS
                if not watch or watch.subscription != subscription:
                    # A few quiet accounts' cursor may be hours old, and polling covers them. Replaying all is slow.
                    if watch.events:
                        StreamState.change(cursor=None)
                    return


def take(records: Sequence[Record], watch: Watch, client: Bluesky) -> bool:
    """Store the posts that are followed, and follow deletions. Says whether any of it concerned this site."""
    wanted: dict[str, tuple[PostRecord, list[Fetch]]] = {}
    for post in (record for record in records if isinstance(record, PostRecord)):
        events = watch.events_of(post)
        if events or (post.author_id in watch.accounts and not post.reply_to):
            wanted[post.id] = post, events
    notices = [record for record in records if isinstance(record, Deletion)]
    ours = [notice for notice in notices if notice.id in wanted or did_of(notice.id) in watch.accounts]
    erased = follow_deletions(notices, for_good=False) if notices else 0
    deleted = {notice.id for notice in ours}
    posts = client.with_profiles([post for uri, (post, _) in wanted.items() if uri not in deleted])
    if not (posts or ours):
        return erased > 0
    keys = keep([*posts, *ours])
    for fetch, _ in watch.events:
        if matched := [key for key, post in zip(keys, posts, strict=True) if fetch in wanted[post.id][1]]:
            credit(fetch, matched)
    if posts:
        wake("bluesky")  # to read their counts once they have settled
    return True


def _note_problem(error: Exception) -> None:
    cause = plain_cause(error)
    if cause is None:
        logger.error("Bluesky's stream failed", exc_info=error)
    connection.close()
    try:
        if isinstance(error, CursorTooOld):
            StreamState.change(cursor=None)
        StreamState.change(problem=cause or "A fault in TwitRank; the server's log has more.")
    except Error:
        logger.warning("Bluesky's stream is waiting for the database")
