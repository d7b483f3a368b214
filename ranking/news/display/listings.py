"""Pages of events or stories, kept in this process until any story changes.

Each request reads the revision, which changes in the same transaction as the story, so no process ever serves a
hidden story or an old fact check.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.utils import timezone

from ranking.news.display.cards import StoryCard, load_cards
from ranking.news.display.event_cards import EventCard, load_event_cards
from ranking.news.display.fragments import Fragments, this_minute
from ranking.news.display.matching import matching_stories
from ranking.news.display.page_order import ChosenPage, choose_events, choose_stories, filtered
from ranking.news.display.selection import Selection
from ranking.news.models import NewsState, PendingPost, Story
from twitrank.core.caching import Cache, reader_locale
from twitrank.posts.index import Scope
from twitrank.posts.models import Account
from twitrank.posts.searches import read_search

Card = TypeVar("Card", EventCard, StoryCard)

_ARCHIVE_AGE = timedelta(days=1)
_A_BACKLOG = 200  # posts; fewer are scored within moments
_listings: Cache["Listing[Any]"] = Cache(size=48)


@dataclass
class Listing(Fragments, Generic[Card]):
    selection: Selection
    state: NewsState  # read before the cards were
    page: ChosenPage
    cards: list[Card]

    @property
    def is_archive(self) -> bool:
        return self.page.newest is not None and self.page.newest < timezone.now() - _ARCHIVE_AGE

    @cached_property
    def day(self) -> date:
        """The day that the page is of: for an archive, the newest that has news."""
        return timezone.localdate(self.page.newest if self.is_archive or self.selection.until else None)

    @cached_property
    def day_before(self) -> date | None:
        """The last earlier day that had news."""
        start = timezone.make_aware(datetime.combine(self.day, time.min))
        return self._first_day("-first_at", first_at__lt=start) if self.cards else None

    @cached_property
    def day_after(self) -> date | None:
        return self._first_day("first_at", first_at__gt=self.selection.end) if self.selection.end else None

    @cached_property
    def is_filling(self) -> bool:
        """Many posts have yet to be scored."""
        return PendingPost.objects.all()[_A_BACKLOG:].exists()

    @cached_property
    def held_back(self) -> list[Account]:
        return list(Account.objects.filter(pk__in=self.page.held_back))

    def _first_day(self, order: str, **span: datetime) -> date | None:
        stories = filtered(Story.objects.filter(**span), self.selection).order_by(order)
        first_at = stories.values_list("first_at", flat=True).first()
        return first_at and timezone.localdate(first_at)


def event_listing(selection: Selection, state: NewsState | None = None) -> Listing[EventCard]:
    known = state or NewsState.current()

    def build() -> Listing[EventCard]:
        matches = _matches(selection)
        page = choose_events(selection, matches)
        cards = load_event_cards(page.ids, end=selection.end, matches=matches, latest=selection.order == "latest")
        return Listing(selection, known, page, cards)

    return _listings.get(("events", selection, known.revision, this_minute(), reader_locale()), build)


def story_listing(selection: Selection) -> Listing[StoryCard]:
    state = NewsState.current()

    def build() -> Listing[StoryCard]:
        page = choose_stories(selection, _matches(selection))
        return Listing(selection, state, page, load_cards(page.ids))

    return _listings.get(("stories", selection, state.revision, this_minute(), reader_locale()), build)


def _matches(selection: Selection) -> dict[int, int]:
    if not (selection.q or selection.beat):
        return {}
    search = read_search(selection.q, Scope(until=selection.end), correct=False)
    if selection.beat:
        return selection.beat.find_stories(search.scope, search.text)
    return matching_stories(search.text, search.scope)
