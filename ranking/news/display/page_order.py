"""Picks the events or the stories of one page. No query returns more than a few hundred rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from ranking.news import events
from ranking.news.display.samples import sample_stories
from ranking.news.display.selection import LAST_PAGE, Selection
from ranking.news.display.slight import slight_events
from ranking.news.methods.prominence import deal_pages, time_points
from ranking.news.models import Event, Story
from twitrank.core.sql import chunks
from twitrank.core.times import SPANS

PAGE_SIZE = 24
_CANDIDATES = PAGE_SIZE * LAST_PAGE
_MOST_PINNED = 50
_HELD_BACK_NAMED = 5
_FLOOD = _CANDIDATES / 4  # of one account
_SEARCHES_PAST_A_FLOOD = 2
_FLOOD_DEPTH = timedelta(days=3)
_SPAN_POINTS = 1.5  # what is lost from one end of a span to the other
_DAY = timedelta(days=1)
_POINTS_ACROSS_A_DAY = 1
_MOST_WEIGHT = 40
_UNINDEXED_WEIGHT = F("weight") + 0  # keeps SQLite from walking the whole index of weights in search of a few rows
_LATEST_BY = {Story: "first_at", Event: "developed_at"}

Rows = QuerySet[Story] | QuerySet[Event]


class ChosenPage(NamedTuple):
    ids: list[int]
    has_more: bool
    held_back: list[int]  # the Accounts that had more than their share of this page
    newest: datetime | None  # the time of the newest news that the filters let through


class _Candidate(NamedTuple):
    pk: int
    account_key: int | None
    last_at: datetime
    weight: float
    rank: Any  # the value of the column that orders the page


def choose_stories(selection: Selection, matches: Mapping[int, int]) -> ChosenPage:
    """`matches` has the stories that the reader's words or beat found, each with its event."""
    stories = filtered(Story.objects.all(), selection)
    if selection.account:
        stories = stories.filter(account_key=selection.account)
    if selection.q or selection.beat:
        stories = stories.filter(pk__in=list(matches))
    return _choose(selection, stories, {})


def choose_events(selection: Selection, matches: Mapping[int, int]) -> ChosenPage:
    chosen = filtered(Event.objects.all(), selection)
    if selection.account:
        chosen = chosen.filter(pk__in=Story.objects.filter(account_key=selection.account, hidden=False).values("event"))
    if selection.q or selection.beat:
        chosen = chosen.filter(pk__in=set(matches.values()))
    return _choose(selection, chosen, _under_way(chosen, selection.end) if selection.end else {})


def filtered(rows: Rows, selection: Selection) -> Any:
    rows = rows.filter(hidden=False)
    if selection.language:
        rows = rows.filter(language=selection.language)
    if selection.platform:
        rows = rows.filter(platforms__contains=f"|{selection.platform}|")
    return rows


def _under_way(chosen: QuerySet[Event], end: datetime) -> dict[int, dict[str, Any]]:
    """The events that went on after `end`, with the totals of the stories that they had by then."""
    went_on = chosen.filter(first_at__lte=end, last_at__gt=end).order_by(_UNINDEXED_WEIGHT.desc())
    sample = sample_stories(Event.objects.filter(pk__in=went_on.values("pk")[:_CANDIDATES]), end)
    event_of = dict(sample.values_list("pk", "event"))
    stories = defaultdict(list)
    for story in events.as_rows(Story.objects.filter(pk__in=event_of)):
        stories[event_of[story.id]].append(story._replace(last_at=min(story.last_at, end)))
    return {event: events.totals(found) for event, found in stories.items()}


def _choose(selection: Selection, rows: Rows, under_way: dict[int, dict[str, Any]]) -> ChosenPage:
    ended = rows.filter(last_at__lte=selection.end) if selection.end else rows
    times = [*ended.order_by("-last_at").values_list("last_at", flat=True)[:1]]
    newest = max(times + [totals["last_at"] for totals in under_way.values()], default=None)
    if newest is None:
        return ChosenPage([], False, [], None)
    pinned: list[int] = []
    if selection.order == "top" and not selection.until:
        pins = rows.filter(pinned_at__isnull=False).order_by("-pinned_at")
        pinned = list(pins.values_list("pk", flat=True)[:_MOST_PINNED])
    ranked = [candidate for candidate in _ranked(selection, ended, under_way, newest) if candidate.pk not in pinned]

    pages = islice(_slight_ones_later(selection, rows, ranked), selection.page - 1, None)
    page: list[_Candidate] = next(pages, [])
    next_page: list[_Candidate] = next(pages, [])
    return ChosenPage(
        ids=(pinned if selection.page == 1 else []) + [candidate.pk for candidate in page],
        has_more=bool(next_page) and selection.page < LAST_PAGE,
        held_back=_held_back(ranked, page, next_page),
        newest=newest,
    )


def _slight_ones_later(selection: Selection, rows: Rows, ranked: list[_Candidate]) -> Iterator[list[_Candidate]]:
    """The first page of top events leaves out the slight, unless they were asked for or nothing else is there."""
    is_asked_for = selection.q or selection.beat or selection.account
    if rows.model is Story or selection.order == "latest" or is_asked_for:
        return _pages(selection, rows, ranked)
    slight = slight_events([candidate.pk for candidate in ranked])
    if len(slight) in (0, len(ranked)):
        return _pages(selection, rows, ranked)
    first = next(_pages(selection, rows, [candidate for candidate in ranked if candidate.pk not in slight]))
    shown = set(first)
    return chain([first], _pages(selection, rows, [candidate for candidate in ranked if candidate not in shown]))


def _pages(selection: Selection, rows: Rows, ranked: list[_Candidate]) -> Iterator[list[_Candidate]]:
    """Latest keeps to time. Elsewhere one account gets only a share of a page, unless others carry its news too."""
    if selection.order == "latest":
        return chunks(ranked, PAGE_SIZE)
    carried = rows.model.objects.filter(pk__in=[candidate.pk for candidate in ranked], accounts__gt=1)
    shared = set(carried.values_list("pk", flat=True))
    return deal_pages(ranked, lambda candidate: None if candidate.pk in shared else candidate.account_key, PAGE_SIZE)


def _held_back(ranked: list[_Candidate], page: list[_Candidate], next_page: list[_Candidate]) -> list[int]:
    """The accounts whose news ranks high enough for this page, and waits on the next."""
    high_enough = ranked[: ranked.index(page[-1])] if len(page) == PAGE_SIZE else ranked
    on_the_page = {each.account_key for each in page}
    waiting = {each for each in next_page if each.account_key in on_the_page}
    counts = Counter(each.account_key for each in high_enough if each in waiting and each.account_key)
    return [account for account, _ in counts.most_common(_HELD_BACK_NAMED)]


def _ranked(
    selection: Selection, rows: Rows, under_way: dict[int, dict[str, Any]], newest: datetime
) -> list[_Candidate]:
    span, latest = SPANS.get(selection.span), selection.order == "latest"
    end = timezone.now()
    if span and (selection.until or newest < end - span):
        end = newest  # an archive opens at its newest news, not on an empty today
    time_column = _LATEST_BY[rows.model] if latest else "last_at"
    if span:
        rows = rows.filter(**{f"{time_column}__gte": end - span})

    if latest:
        column = time_column
        found = _first(rows.filter(**{f"{column}__lte": newest}).order_by(f"-{column}", "-pk"), column)
    elif span:
        column = "weight"
        rank = _UNINDEXED_WEIGHT if span <= _DAY else F(column)
        found = _past_floods(rows.order_by(rank.desc()), column, Q())
    else:
        column = "heat"
        rows = rows.filter(heat__lte=time_points(newest.timestamp()) + _MOST_WEIGHT).order_by("-heat")
        found = _past_floods(rows, column, Q(heat__gte=time_points((newest - _FLOOD_DEPTH).timestamp())))
    found += [
        _Candidate(pk, totals["account_key"], totals["last_at"], totals["weight"], totals[column])
        for pk, totals in under_way.items()
        if not span or totals[time_column] >= end - span
    ]
    if span and not latest:
        found = [each._replace(rank=each.rank - _SPAN_POINTS * ((end - each.last_at) / span)) for each in found]
    elif selection.end and not latest:
        found = [_on_a_finished_day(each, selection.end) for each in found]
    return sorted(found, key=lambda candidate: (candidate.rank, candidate.pk), reverse=True)


def _on_a_finished_day(candidate: _Candidate, end: datetime) -> _Candidate:
    """Looking back on a day, its evening counts for little more than its morning."""
    start, day = time_points((end - _DAY).timestamp()), time_points(_DAY.total_seconds())
    into_the_day = min(max(candidate.rank - candidate.weight - start, 0), day)
    return candidate._replace(rank=candidate.rank - into_the_day * (1 - _POINTS_ACROSS_A_DAY / day))


def _first(ordered: Rows, column: str) -> list[_Candidate]:
    return list(
        map(_Candidate._make, ordered.values_list("pk", "account_key", "last_at", "weight", column)[:_CANDIDATES])
    )


def _past_floods(ordered: Rows, column: str, not_too_old: Q) -> list[_Candidate]:
    """The first rows. Where a few accounts take nearly all the places, look past them as well."""
    found = dict.fromkeys(_first(ordered, column))
    flooding: list[int] = []
    for _ in range(_SEARCHES_PAST_A_FLOOD):
        counts = Counter(each.account_key for each in found if each.account_key not in flooding)
        floods = [account for account, count in counts.items() if account and count > _FLOOD]
        if len(found) < _CANDIDATES or not floods:
            break
        flooding += floods
        found |= dict.fromkeys(_first(ordered.filter(not_too_old).exclude(account_key__in=flooding), column))
    return list(found)
