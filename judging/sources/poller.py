"""The job that does one platform's fetching, following and re-reading, a page at a time.

A page is stored before its cursor is saved, and storing twice changes nothing, so the job can be killed anywhere.
"""

import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from judging.sources.connections import connected, next_work
from judging.sources.follows import keep_up_with_query
from judging.sources.models import Connection, Fetch
from judging.sources.rechecks import recheck_due_posts
from judging.sources.storage import add_to_fetch, store_fetched
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain
from twitrank.platforms.client import Client, Page, Timeline, Topic
from twitrank.platforms.errors import Rejected

TURN_SECONDS = 1.0  # then other quick jobs, such as scoring, get the worker
MAX_EMPTY_PAGES = 25
RETRY_REFUSED_AFTER = timedelta(hours=6)
INDEXING_TIME = timedelta(minutes=2)  # a window's last posts need this long to become searchable


def poll(progress: Progress, platform: str) -> str:
    pause, deadline = 0.0, time.monotonic() + TURN_SECONDS
    if (first := next_work(platform)) and first <= timezone.now():
        with connected(platform) as client:
            while not pause and time.monotonic() < deadline:
                rechecked = recheck_due_posts(client)
                if fetch := _next_fetch(platform):
                    progress.report(0, message=gettext("Reading {query}", query=fetch.query or fetch.account))
                    pause = _take_turn(client, fetch)
                elif not rechecked:
                    break
    if at := next_work(platform):
        raise RunAgain(max(at, timezone.now() + timedelta(seconds=pause)), gettext("Waiting for the next round."))
    return gettext("Nothing is left to fetch.")


def _next_fetch(platform: str) -> Fetch | None:
    due = Fetch.objects.filter(platform=platform, due_at__lte=timezone.now()).exclude(kind=Fetch.Kind.STREAM)
    return due.select_related("query", "account").order_by(F("ran_at").asc(nulls_first=True), "pk").first()


def _take_turn(client: Client, fetch: Fetch) -> float:
    """A fetch that fails goes to the back of the line, since the trouble may be its own, and may last."""
    try:
        pause = _read_page(client, fetch)
    except Exception:
        Fetch.objects.filter(pk=fetch.pk).update(ran_at=timezone.now())
        raise
    Connection.objects.filter(pk=client.name, outages__gt=0).update(outages=0)
    return pause


def _read_page(client: Client, fetch: Fetch) -> float:
    """Returns the seconds that the platform wants before the next request."""
    if not keep_up_with_query(fetch):
        return 0
    began = timezone.now()
    untouched = Fetch.objects.filter(pk=fetch.pk, due_at=fetch.due_at)  # an admin may stop or restart it meanwhile
    limit = 100 if fetch.wanted is None else min(fetch.wanted - fetch.brought, 100)
    try:
        page = client.follow(_subject(fetch), fetch.cursor, max(limit, 1))
    except Rejected as error:
        again = began + RETRY_REFUSED_AFTER if fetch.kind == Fetch.Kind.POLL and not _has_ended(fetch, began) else None
        untouched.update(due_at=again, note=str(error), failed=True, ran_at=began)
        return 0
    fetch.empty_pages = 0 if page.posts else fetch.empty_pages + 1
    progress: dict[str, object] = {"cursor": page.cursor, "empty_pages": fetch.empty_pages}
    if page.discarded and fetch.wanted is not None:  # they were paid for, out of what the admin agreed to
        progress["wanted"] = fetch.wanted = max(fetch.wanted - page.discarded, 0)
    add_to_fetch(fetch, store_fetched(page.records, page.references), **progress)
    due_at, note = _next_step(client, fetch, page, began)
    untouched.update(due_at=due_at, note=note, failed=False)
    return page.pause


def _subject(fetch: Fetch) -> Topic | Timeline:
    if fetch.account:
        return Timeline(fetch.account.source_id, fetch.account.handle, fetch.since)
    return Topic(fetch.words, fetch.since, fetch.until, fetch.language)


def _next_step(client: Client, fetch: Fetch, page: Page, began: datetime) -> tuple[datetime | None, str]:
    once = fetch.kind == Fetch.Kind.ONCE
    # A page larger than what is still wanted would cost more than the admin was told.
    if fetch.wanted is not None and fetch.wanted - fetch.brought < client.smallest_page and (page.more or not once):
        return None, gettext("Stopped at the number of posts asked for.")
    if page.more and once and fetch.empty_pages >= MAX_EMPTY_PAGES:
        return (
            None,
            gettext(
                "Stopped after {limit} pages in a row with no matching post. Fetch again to go further back.",
                limit=MAX_EMPTY_PAGES,
            ),
        )
    if page.more:
        return timezone.now(), ""
    note = "" if fetch.brought else client.why_nothing(_subject(fetch))
    if once:
        return None, note
    if _has_ended(fetch, began):
        return None, gettext("The event's window has ended. {note}", note=note).strip()
    return began + settings.POLL_INTERVAL, note


def _has_ended(fetch: Fetch, now: datetime) -> bool:
    return fetch.until is not None and fetch.until + INDEXING_TIME < now
