"""The job that checks one feed, again and again."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from http import HTTPStatus

import requests
from django.conf import settings
from django.db.models import F
from django.utils import timezone

from judging.feeds.headlines import store_news
from judging.feeds.models import Feed
from judging.feeds.parser import Document, parse_feed, site_of
from twitrank.core.backoff import Backoff
from twitrank.core.errors import UserError
from twitrank.core.failures import plain_cause
from twitrank.core.http import guarded_session, retry_after
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.queue import RunAgain
from twitrank.text.unicode import clean_text

INTERVAL = timedelta(minutes=15)
BACKOFF = Backoff(first=INTERVAL, longest=timedelta(hours=8))
SITEMAPS_READ = 3  # of those that an index lists

_HINTS = {
    401: gettext_lazy("The feed needs a sign-in."),
    403: gettext_lazy("It does not let this machine read the feed."),
    404: gettext_lazy("There is no feed at this address."),
    410: gettext_lazy("The feed has been withdrawn."),
    429: gettext_lazy("It asks for fewer requests."),
}


class _ErrorStatus(UserError):
    def __init__(self, response: requests.Response) -> None:
        status = response.status_code
        super().__init__(
            gettext(
                "The server answered {status}. {hint}",
                status=status,
                hint=_HINTS.get(status, gettext("It will be tried again.")),
            )
        )
        self.retry_at = retry_after(response.headers)


def poll(progress: Progress, feed_id: int) -> str:
    feed = Feed.objects.filter(pk=feed_id, paused=False).first()
    if feed is None:
        return gettext("The feed was paused or removed.")
    try:
        added = check(feed)
    except UserError as error:
        raise RunAgain(_next_try(feed, error), str(error)) from error
    raise RunAgain(timezone.now() + INTERVAL, gettext("New headlines at the last check: {added:,}.", added=added))


def check(feed: Feed) -> int:
    """Read the feed here and now, and say how many headlines were new. A failure is noted on it, and raised."""
    row = Feed.objects.filter(pk=feed.pk)
    try:
        added = _read(feed)
    except Exception as error:
        cause = plain_cause(error) or gettext("It could not be read. Its job has the cause.")
        row.update(checked_at=timezone.now(), error=cause, failures=feed.failures + 1)
        raise
    row.update(checked_at=timezone.now(), error="", failures=0)
    return added


def _next_try(feed: Feed, error: UserError) -> datetime:
    now = timezone.now()
    asked = error.retry_at if isinstance(error, _ErrorStatus) else None
    return min(max(now + BACKOFF.pause(feed.failures), asked or now), now + BACKOFF.longest)


def download(url: str, conditions: Mapping[str, str] | None = None) -> tuple[Document, Mapping[str, str]] | None:
    """The feed and its reply's headers, or None if the server says that it has not changed."""
    with guarded_session(allow_private=settings.ALLOW_PRIVATE_ADDRESSES) as session:
        response = session.get(url, headers=conditions)
        if response.status_code == HTTPStatus.NOT_MODIFIED:
            return None
        document = _document(response)
        for address in document.sitemaps[:SITEMAPS_READ]:
            document.items += _document(session.get(address)).items
    return document, response.headers


def _read(feed: Feed) -> int:
    conditions = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
    if not (reply := download(feed.url, {name: value for name, value in conditions.items() if value})):
        return 0
    document, headers = reply
    feed.name = feed.name or document.title[:100] or site_of(feed.url)[:100]
    added = store_news(document.items, feed=feed, undated_at=document.newest_at)
    # An index can stay the same while the sitemaps that it lists change.
    validators = {} if document.sitemaps else headers
    # Saved after the headlines: were the worker killed in between, a 304 would hide them for good.
    Feed.objects.filter(pk=feed.pk).update(
        name=feed.name,
        etag=clean_text(validators.get("ETag", "")),
        last_modified=clean_text(validators.get("Last-Modified", "")),
        newest_item_at=document.newest_at or (timezone.now() if added else feed.newest_item_at),
        headline_count=F("headline_count") + added,
    )
    return added


def _document(response: requests.Response) -> Document:
    if response.status_code != HTTPStatus.OK:
        raise _ErrorStatus(response)
    return parse_feed(response.content, url=response.url, content_type=response.headers.get("Content-Type", ""))
