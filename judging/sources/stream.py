"""Keeps a platform's stream open while an event or an account is followed there, and stores what they ask for.

The cursor is saved after the posts, so a lost connection or a restart resumes without a gap.
"""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import Error, connection
from django.utils import timezone

from judging.queries.models import Candidate
from judging.sources import fetches
from judging.sources.closures import follow_closures
from judging.sources.connections import has_stream, keyless_client, open_stream, wake
from judging.sources.follows import keep_up_with_query
from judging.sources.models import Fetch, StreamStatus
from judging.sources.storage import add_to_fetch, store_fetched
from twitrank.core.backoff import Backoff
from twitrank.core.failures import plain_cause
from twitrank.core.restore_fence import SiteRestored, restore_fence
from twitrank.core.translation import gettext
from twitrank.platforms.client import Client, ClosedAccount
from twitrank.platforms.errors import CursorTooOld, RateLimited
from twitrank.platforms.keywords import Keywords, Searchable
from twitrank.platforms.records import Deletion, PostRecord, Record
from twitrank.platforms.registry import PLATFORMS, STREAM_APIS
from twitrank.posts.erasure import follow_deletions
from twitrank.text.languages import guess_language

logger = logging.getLogger(__name__)

BATCH_SECONDS = 0.5
REVIEW_SECONDS = 5.0  # how often to look for changes in what is followed
BACKOFF = Backoff(first=timedelta(seconds=1), longest=timedelta(minutes=2))


@dataclass
class Followed:
    """What is followed on one platform."""

    events: list[tuple[Fetch, Keywords]]
    accounts: dict[str, datetime | None]  # by id, with the time from which each is followed

    @classmethod
    def load(cls, platform: str) -> "Followed":
        if not has_stream(platform):
            return cls([], {})
        active = Fetch.objects.filter(platform=platform, due_at__isnull=False)
        events = []
        for fetch in active.filter(kind=Fetch.Kind.STREAM).select_related("query"):
            if not keep_up_with_query(fetch):
                continue
            if fetch.until and fetch.until < timezone.now():
                fetches.stop(active.filter(pk=fetch.pk), gettext("The event's window has ended."))
            else:
                events.append((fetch, Keywords(fetch.words)))
        prefix = STREAM_APIS[platform].account_id_prefix
        accounts = active.filter(kind=Fetch.Kind.POLL, account__source_id__startswith=prefix)
        return cls(events, dict(accounts.values_list("account__source_id", "since")))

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
            and not _is_before(post, fetch.since)
            and fetch.language in ("", guess_language(post.text, post.language))
        ]

    def has_author_of(self, post: PostRecord) -> bool:
        since = self.accounts.get(post.author_id)
        return post.author_id in self.accounts and not post.reply_to and not _is_before(post, since)


def _is_before(post: PostRecord, since: datetime | None) -> bool:
    """A stream also brings old posts, as when an account imports its history."""
    return bool(since and post.created_at and post.created_at < since)


def run(platform: str, stop: threading.Event) -> None:
    failures = 0
    while not stop.is_set():
        began = time.monotonic()
        try:
            with suppress(SiteRestored), restore_fence():  # a restored site may follow other things
                _listen(platform, stop)
        except Exception as error:  # whatever it was, following must go on
            if time.monotonic() - began > 2 * REVIEW_SECONDS:
                failures = 0
            _note_problem(platform, error)
            pause = error.until - timezone.now() if isinstance(error, RateLimited) else BACKOFF.pause(failures)
            stop.wait(pause.total_seconds())
            failures += 1
    connection.close()


def _listen(platform: str, stop: threading.Event) -> None:
    """Until the connection is lost, or must be made again because other things are followed."""
    followed, state = Followed.load(platform), StreamStatus.of(platform)
    if not followed:
        if state.cursor is not None or state.problem:
            StreamStatus.change(platform, cursor=None, problem="")
        stop.wait(REVIEW_SECONDS)
        return
    subscription, saved = followed.subscription, state.cursor
    with keyless_client(platform) as client, open_stream(platform, state.cursor, subscription) as stream:
        StreamStatus.change(platform, problem="", read_at=timezone.now())
        review_at = time.monotonic() + REVIEW_SECONDS
        while not stop.is_set():
            stored = _store_followed(stream.read(BATCH_SECONDS), followed, client)
            reviewing = time.monotonic() >= review_at
            if stored or reviewing or (saved is None and stream.cursor is not None):
                saved = stream.cursor
                StreamStatus.change(platform, cursor=saved, read_at=timezone.now())
            if reviewing:
                followed, review_at = Followed.load(platform), time.monotonic() + REVIEW_SECONDS
                if not followed or followed.subscription != subscription:
                    # A few quiet accounts' cursor may be hours old, and polling covers them. Replaying all is slow.
                    if followed.events:
                        StreamStatus.change(platform, cursor=None)
                    return


def _store_followed(records: Sequence[Record | ClosedAccount], followed: Followed, client: Client) -> bool:
    """Store the posts that are followed, and follow deletions. Says whether any of it concerned this site."""
    wanted: dict[str, PostRecord] = {}
    events_of: dict[str, list[Fetch]] = {}
    for post in (record for record in records if isinstance(record, PostRecord)):
        events = followed.events_of(post)
        if events or followed.has_author_of(post):
            wanted[post.id], events_of[post.id] = post, events
    notices = [record for record in records if isinstance(record, Deletion)]
    author_of = STREAM_APIS[client.name].author_of
    ours = [notice for notice in notices if notice.id in wanted or author_of(notice.id) in followed.accounts]
    erased = follow_deletions(notices, for_good=False) if notices else 0
    deleted = {notice.id for notice in ours}
    posts = client.with_profiles([post for post in wanted.values() if post.id not in deleted])
    keys = store_fetched([*posts, *ours]) if posts or ours else []
    for fetch, _ in followed.events:
        if matched := [key for key, post in zip(keys, posts, strict=True) if fetch in events_of[post.id]]:
            repeated = set(Candidate.objects.filter(query=fetch.query, post__in=matched).values_list("post", flat=True))
            add_to_fetch(fetch, [key for key in matched if key not in repeated])
    closed = follow_closures(client.name, [record for record in records if isinstance(record, ClosedAccount)])
    if posts or closed:
        wake(client.name)  # to read them again
    return bool(posts or ours or erased or closed)


def _note_problem(platform: str, error: Exception) -> None:
    cause = plain_cause(error)
    if cause is None:
        logger.error("%s's stream failed", PLATFORMS[platform], exc_info=error)
    connection.close()
    try:
        if isinstance(error, CursorTooOld):
            StreamStatus.change(platform, cursor=None)
        StreamStatus.change(platform, problem=cause or gettext("A fault in TwitRank; the server's log has more."))
    except Error:
        logger.warning("%s's stream is waiting for the database", PLATFORMS[platform])
