"""Tries each platform and news feed for real. Nothing is bought, and no post or headline is stored."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from django.utils import timezone

from judging.feeds.models import STALE_AFTER, Feed
from judging.feeds.poller import download
from judging.feeds.subscriptions import PRESETS
from judging.sources import connections
from twitrank.core.errors import UserError
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.platforms.client import Client, Timeline, Topic
from twitrank.platforms.records import PostRecord
from twitrank.platforms.registry import APIS, PLATFORMS

LISTEN_SECONDS = 3
_WORD = "news"  # every platform has posts and accounts with it


class Verdict(StrEnum):
    WORKS = "works"
    FAILS = "FAILS"
    EMPTY = "empty"  # it answers as it should, with nothing
    SKIPPED = "skipped"


class Trial(NamedTuple):
    source: str
    verdict: Verdict
    detail: str


class _Empty(UserError):
    pass


def try_sources() -> Iterator[Trial]:
    for platform in APIS:
        yield from _try_platform(platform)
    offered = {url: name for name, url in PRESETS.items()}
    for url, name in (offered | {feed.url: str(feed) for feed in Feed.objects.filter(paused=False)}).items():
        yield _attempt(name, partial(_read_feed, url))


def _try_platform(platform: str) -> Iterator[Trial]:
    label = PLATFORMS[platform]
    if reason := connections.why_unusable(platform, spending=False):
        yield Trial(label, Verdict.SKIPPED, reason)
        return
    with connections.client_of(platform) as client:
        yield (connection := _attempt(label, client.check))
        if connection.verdict is Verdict.WORKS and not APIS[platform].prices:
            if connections.can_search(platform):
                yield _attempt(gettext("{label}'s search", label=label), partial(_search, client))
            yield _attempt(gettext("{label}'s timelines", label=label), partial(_read_timeline, client))
    if connections.has_stream(platform):
        yield _attempt(gettext("{label}'s stream", label=label), partial(_listen, platform))


def _attempt(source: str, work: Callable[[], str]) -> Trial:
    try:
        return Trial(source, Verdict.WORKS, work())
    except _Empty as error:
        return Trial(source, Verdict.EMPTY, str(error))
    except UserError as error:
        return Trial(source, Verdict.FAILS, str(error))


def _search(client: Client) -> str:
    if not (posts := client.search(Topic(_WORD), {}, limit=20).posts):
        raise _Empty(gettext("It answers, but found no post for “{word}”.", word=_WORD))
    return gettext("Read {posts} for “{word}”.", posts=counted(len(posts), "post"), word=_WORD)


def _read_timeline(client: Client) -> str:
    for account in client.find_accounts(_WORD, limit=5):
        if posts := client.timeline(Timeline(account.id, account.handle), {}, limit=5).posts:
            return gettext("Read {posts} by @{handle}.", posts=counted(len(posts), "post"), handle=account.handle)
    raise _Empty(gettext("It answers, but no account found for “{word}” has a public post.", word=_WORD))


def _listen(platform: str) -> str:
    with connections.open_stream(platform) as stream:
        for _ in range(LISTEN_SECONDS):
            if posts := sum(isinstance(item, PostRecord) for item in stream.read(1)):
                return gettext("Read {posts}.", posts=counted(posts, "new post"))
    raise _Empty(
        gettext("It connects, but brought no post in {listen_seconds} seconds.", listen_seconds=LISTEN_SECONDS)
    )


def _read_feed(url: str) -> str:
    document, _ = download(url) or (None, None)
    if not (document and document.items):
        raise UserError(gettext("It answers, but has no headline."))
    if document.newest_at and timezone.now() - document.newest_at > STALE_AFTER:
        raise UserError(
            gettext("It answers, but its newest headline is from {newest_at:%Y-%m-%d}.", newest_at=document.newest_at)
        )
    return gettext("Read {headlines}.", headlines=counted(len(document.items), "headline"))
