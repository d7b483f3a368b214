"""Asking for a query's posts or an account's timeline. The work itself is done in poller.py."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from judging.queries.models import Query
from judging.sources.connections import try_again, wake, why_unusable
from judging.sources.models import Fetch
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.posts.models import Account


def fetch_query(query: Query, platform: str, posts: int) -> Fetch:
    """Asked again, it goes on from where it stopped: to older posts while there are any, then to new ones."""
    require_usable(platform)
    if not query.is_open:
        raise UserError(gettext("This query is closed. Reopen it to fetch posts."))
    since, until = window_of(query)
    fetch = start(platform, Fetch.Kind.ONCE, query=query, since=since, until=until, posts=posts)
    wake(platform)
    return fetch


def window_of(query: Query) -> tuple[datetime | None, datetime | None]:
    until = min(filter(None, (query.ends_at, query.query_time)), default=None)
    return query.event_time or (until and until - timedelta(days=query.window_days)), until


def fetch_timelines(accounts: Iterable[Account], posts_each: int) -> list[Fetch]:
    fetches = [start(account.platform, Fetch.Kind.ONCE, account=account, posts=posts_each) for account in accounts]
    for platform in {fetch.platform for fetch in fetches}:
        wake(platform)
    return fetches


def stop(fetches: QuerySet[Fetch], note: str = "") -> None:
    fetches.exclude(due_at=None).update(due_at=None, note=note)


def require_usable(platform: str) -> None:
    if reason := why_unusable(platform):
        raise UserError(reason)
    try_again(platform)


@transaction.atomic
def start(
    platform: str,
    kind: Fetch.Kind,
    *,
    query: Query | None = None,
    account: Account | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    posts: int | None = None,
    for_expert: bool = False,
) -> Fetch:
    fetch, _ = Fetch.objects.select_for_update().get_or_create(
        platform=platform, kind=kind, query=query, account=account
    )
    if kind != Fetch.Kind.ONCE and fetch.is_active:
        since = fetch.since  # already followed: go on without a gap
    subject = {
        "words": query.words if query else "",
        "language": query.language if query else "",
        "since": since,
        "until": until,
    }
    if any(getattr(fetch, name) != value for name, value in subject.items()):
        vars(fetch).update(subject, cursor={})
    fetch.wanted = None if posts is None else fetch.brought + posts
    fetch.due_at, fetch.note, fetch.failed, fetch.empty_pages = timezone.now(), "", False, 0
    fetch.for_expert = for_expert
    fetch.save()
    return fetch
