"""Picks the stories of one page. No query reads more than a few hundred rows of the table."""

from collections import Counter
from datetime import datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from ranking.news.display.selection import LAST_PAGE, SPANS, Selection
from ranking.news.methods.prominence import deal_pages, time_points
from ranking.news.models import Story

PAGE_SIZE = 24
_CANDIDATES = PAGE_SIZE * LAST_PAGE
_MOST_PINNED = 50
_HELD_BACK_NAMED = 5
_FLOOD = _CANDIDATES / 4  # stories of one account
_SEARCHES_PAST_A_FLOOD = 2
_FLOOD_DEPTH = timedelta(days=3)
_SPAN_POINTS = 1.5  # what a story loses from one end of a span to the other
_SHORT_SPAN = timedelta(days=1)
_MOST_WEIGHT = 20


class PageOfStories(NamedTuple):
    story_ids: list[int]
    has_more: bool
    held_back: list[int]  # the Accounts that had more stories than their share of this page
    newest: datetime | None  # the time of the newest story that the filters let through


class _Candidate(NamedTuple):
    pk: int
    account_key: int | None
    last_at: datetime
    weight: float


def choose_page(selection: Selection) -> PageOfStories:
    stories = _filtered(selection)
    newest = stories.order_by("-last_at").values_list("last_at", flat=True).first()
    if newest is None:
        return PageOfStories([], False, [], None)
    pinned: list[int] = []
    if selection.order == "top" and not selection.until:
        pins = stories.filter(pinned_at__isnull=False).order_by("-pinned_at")
        pinned = list(pins.values_list("pk", flat=True)[:_MOST_PINNED])
    ranked = [candidate for candidate in _ranked(selection, stories, newest) if candidate.pk not in pinned]

    # A story that several accounts carry is nobody's flood.
    shared = set(Story.objects.filter(pk__in=[c.pk for c in ranked], accounts__gt=1).values_list("pk", flat=True))
    dealt = deal_pages(ranked, lambda c: None if c.pk in shared else c.account_key, PAGE_SIZE)
    pages = islice(dealt, selection.page - 1, None)
    page: list[_Candidate] = next(pages, [])
    next_page: list[_Candidate] = next(pages, [])
    return PageOfStories(
        story_ids=(pinned if selection.page == 1 else []) + [candidate.pk for candidate in page],
        has_more=bool(next_page) and selection.page < LAST_PAGE,
        held_back=_held_back(ranked, page, next_page),
        newest=newest,
    )


def _held_back(ranked: list[_Candidate], page: list[_Candidate], next_page: list[_Candidate]) -> list[int]:
    """The accounts whose stories rank high enough for this page, and wait on the next."""
    high_enough = ranked[: ranked.index(page[-1])] if len(page) == PAGE_SIZE else ranked
    waiting = set(next_page)
    counts = Counter(story.account_key for story in high_enough if story in waiting and story.account_key)
    return [account for account, _ in counts.most_common(_HELD_BACK_NAMED)]


def _filtered(selection: Selection) -> QuerySet[Story]:
    stories = Story.objects.filter(hidden=False)
    if selection.language:
        stories = stories.filter(language=selection.language)
    if selection.platform:
        stories = stories.filter(platforms__contains=f"|{selection.platform}|")
    if selection.account:
        stories = stories.filter(account_key=selection.account)
    if selection.until:
        stories = stories.filter(last_at__lte=timezone.make_aware(datetime.combine(selection.until, time.max)))
    return stories


def _ranked(selection: Selection, stories: QuerySet[Story], newest: datetime) -> list[_Candidate]:
    span = SPANS.get(selection.span)
    end = timezone.now()
    if span and (selection.until or newest < end - span):
        end = newest  # an archive opens at its newest stories, not on an empty today

    if selection.order == "latest":
        stories = stories.filter(first_at__lte=newest)
        if span:
            stories = stories.filter(first_at__gte=end - span)
        return _best(stories, "first_at", Q(first_at__gte=newest - _FLOOD_DEPTH))
    if span is None:
        stories = stories.filter(heat__lte=time_points(newest.timestamp()) + _MOST_WEIGHT)
        return _best(stories, "heat", Q(heat__gte=time_points((newest - _FLOOD_DEPTH).timestamp())))
    # "+ 0" keeps SQLite from walking the whole index of weights in search of a short span's few stories.
    stories = stories.filter(last_at__gte=end - span).alias(
        rank=F("weight") + 0 if span <= _SHORT_SPAN else F("weight")
    )
    candidates = _best(stories, "rank", Q())
    return sorted(candidates, key=lambda c: c.weight - _SPAN_POINTS * ((end - c.last_at) / span), reverse=True)


def _best(stories: QuerySet[Story], column: str, not_too_old: Q) -> list[_Candidate]:
    """The first stories by a column. Where a few accounts take nearly all the places, look past them as well."""
    rows = stories.order_by(f"-{column}").values_list(*_Candidate._fields)
    found = dict.fromkeys(map(_Candidate._make, rows[:_CANDIDATES]))
    flooding: list[int] = []
    for _ in range(_SEARCHES_PAST_A_FLOOD):
        counts = Counter(c.account_key for c in found if c.account_key not in flooding)
        floods = [account for account, count in counts.items() if account and count > _FLOOD]
        if len(found) < _CANDIDATES or not floods:
            break
        flooding += floods
        rest = rows.filter(not_too_old).exclude(account_key__in=flooding)
        found |= dict.fromkeys(map(_Candidate._make, rest[:_CANDIDATES]))
    return list(found)
