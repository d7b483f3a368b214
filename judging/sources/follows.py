"""Following events and accounts. Nothing is followed, and no platform contacted, until an admin says so."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from judging.queries.models import Query
from judging.sources.connections import can_search, has_stream, wake
from judging.sources.fetches import require_usable, start, stop, window_of
from judging.sources.models import Connection, Fetch
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.platforms.registry import APIS
from twitrank.posts.models import Account

LOOK_BACK = timedelta(hours=1)  # following begins a little in the past, to have something to show at once


def follow_query(query: Query, platform: str, most_posts: int | None = None) -> None:
    """Until the event's window ends. A platform that cannot be searched is followed by its stream alone."""
    require_usable(platform)
    now = timezone.now()
    until = query.ends_at or now + timedelta(days=query.window_days)
    if until <= now or query.closed_at:
        raise UserError(
            gettext("This query is closed, or its window has ended. Reopen or lengthen it to follow the event.")
        )
    since = _followed_from(query)
    if has_stream(platform):
        start(platform, Fetch.Kind.STREAM, query=query, since=since, until=until)
        if not can_search(platform):
            return
    start(platform, Fetch.Kind.POLL, query=query, since=since, until=until, posts=most_posts)
    wake(platform)


def _followed_from(query: Query) -> datetime:
    earliest = timezone.now() - LOOK_BACK
    return max(query.event_time or earliest, earliest)


def keep_up_with_query(fetch: Fetch) -> bool:
    """Bring a fetch in line with later changes to its query. Returns whether it is still wanted."""
    query, row = fetch.query, Fetch.objects.filter(pk=fetch.pk)
    if query is None:
        return True
    if not query.is_open:
        stop(row, gettext("The query was closed."))
        return False
    reworded = (fetch.words, fetch.language) != (query.words, query.language)
    since, until = window_of(query) if fetch.kind == Fetch.Kind.ONCE else _followed_span(fetch, query, reworded)
    changes: dict[str, object] = {}
    if reworded or (since, until) != (fetch.since, fetch.until):
        changes = {"words": query.words, "language": query.language, "since": since, "until": until}
        only_goes_on_longer = not reworded and since == fetch.since and until and until > timezone.now()
        if not only_goes_on_longer:
            changes["cursor"] = {}
    if changes:
        row.update(**changes)
        vars(fetch).update(changes)
    return True


def _followed_span(fetch: Fetch, query: Query, reworded: bool) -> tuple[datetime | None, datetime | None]:
    afresh, since = _followed_from(query), fetch.since
    starts_later = since and query.event_time and query.event_time > since
    was_in_the_future = since and since > max(timezone.now(), afresh)
    return afresh if reworded or starts_later or was_in_the_future else since, query.ends_at or fetch.until


def follow_account(account: Account, *, for_expert: bool = False) -> None:
    since = timezone.now() - LOOK_BACK
    start(account.platform, Fetch.Kind.POLL, account=account, since=since, for_expert=for_expert)


def follow_accounts(accounts: Iterable[Account]) -> None:
    """Make these the experts to follow, in place of the earlier ones, on the platforms where an admin allows it."""
    experts = {account.pk: account for account in accounts if account.platform in APIS}
    Fetch.objects.filter(for_expert=True).exclude(account__in=experts).delete()
    known = set(Fetch.objects.filter(kind=Fetch.Kind.POLL, account__in=experts).values_list("account", flat=True))
    allowed = set(Connection.objects.filter(follow_experts=True).values_list("platform", flat=True))
    for account in (account for key, account in experts.items() if key not in known):
        if account.platform in allowed:
            follow_account(account, for_expert=True)
        else:
            Fetch.objects.get_or_create(
                platform=account.platform, kind=Fetch.Kind.POLL, account=account, defaults={"for_expert": True}
            )
    for platform in allowed:
        wake(platform)


def allow_following_experts(platform: str, allowed: bool) -> None:
    Connection.change(platform, follow_experts=allowed)
    experts = Fetch.objects.filter(platform=platform, for_expert=True)
    if not allowed:
        stop(experts)
        return
    for account in Account.objects.filter(fetches__in=experts.filter(due_at=None)):
        follow_account(account, for_expert=True)
    wake(platform)
