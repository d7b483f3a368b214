"""An event as readers see it, on a page or as JSON: one headline, and the developments beneath."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import BigIntegerField, Count, Max, QuerySet
from django.utils import timezone

from ranking.news.display.cards import StoryCard, load_stories, post_json
from ranking.news.display.contenders import read_contenders
from ranking.news.display.credits import Sources
from ranking.news.display.developments import Outline, card_outline, newest
from ranking.news.display.samples import sample_stories
from ranking.news.events import current_ids
from ranking.news.methods.harm import REASONS
from ranking.news.models import Event, Report, Story
from ranking.news.models.edited import gravest
from twitrank.posts.keys import key_range

_MATCHES_READ = 20  # for each event


@dataclass
class EventCard:
    event: Event
    head: StoryCard
    developments: list[StoryCard]  # newest first, the head among them; each credits those that say the same too
    until: date | None  # the day at whose end it stood so, if it went on afterwards

    @property
    def headline(self) -> str:
        return self.event.title or self.head.headline.title

    @property
    def url(self) -> str:
        return self.event.get_absolute_url() + (f"?until={self.until}" if self.until else "")

    @property
    def search_url(self) -> str:
        return f"/?event={self.event.pk}"

    @property
    def fact_check(self) -> str:
        return headline_mark(self.event.fact_check, self.event.title, self.head.story.fact_check)

    @property
    def reason(self) -> str:
        """That of the story whose headline it stands beside. An editor's title is of the whole event."""
        return REASONS.get(self.event.reason if self.event.title else self.head.story.reason, "")

    @property
    def beneath(self) -> list[StoryCard]:
        """Under an editor's title, the head is a development like any other."""
        return [card for card in self.developments if card is not self.head or self.event.title]

    @property
    def newest_story(self) -> int:
        """The number of the development that the site learned of last."""
        return max(card.credit.first_story for card in self.developments)

    def as_json(self, site: str) -> dict[str, Any]:
        event = self.event
        return {
            "id": event.pk,
            "url": site + self.url,
            "headline": self.headline,
            "mark": self.fact_check or None,
            "pinned": event.pinned_at is not None,
            "language": self.head.story.language,
            "posts": event.posts,
            "first_at": event.first_at,
            "developed_at": event.developed_at,
            "post": post_json(self.head.story.lead),
            "stories": [card.as_json(site) for card in self.developments],
        }


def headline_mark(event_mark: str, event_title: str, head_mark: str) -> str:
    """A story's own words bear its own mark: it may be a false event's confirmed denial, or newer than the check."""
    return gravest(event_mark, head_mark) if event_title else head_mark


def load_event_cards(
    event_ids: Iterable[int],
    *,
    hidden_too: bool = False,
    end: datetime | None = None,
    matches: Mapping[int, int] | None = None,
    latest: bool = False,
) -> list[EventCard]:
    """In the order given, with a fixed number of queries. With `end`, as the events stood at that time.

    `matches` has the stories that a reader's words found, each with its event: those are the ones to stand beneath.
    With `latest`, the very newest stories are.
    """
    event_ids = list(event_ids)
    found = Event.objects.in_bulk(event_ids)
    events = [event for event in map(found.get, event_ids) if event and (hidden_too or not event.hidden)]
    contenders = read_contenders(sample_stories(events, end), end)
    preferred = read_contenders(_newest_matches(events, matches), end) if matches else {}
    if latest:
        preferred = {event: newest(preferred.get(event, found)) for event, found in contenders.items()}
    outlines = {
        event: card_outline(contenders[event.pk], preferred.get(event.pk)) for event in events if event.pk in contenders
    }
    return cards_from(outlines, end)


def cards_from(
    outlines: Mapping[Event, Outline], end: datetime | None, outlets: set[int] | None = None
) -> list[EventCard]:
    groups = [group for outline in outlines.values() for group in outline.groups]
    stories = {story.pk: story for story in load_stories((group[0].id for group in groups), end)}
    sources = Sources((facts for group in groups for facts in group), outlets)
    went_on = [event for event in outlines if end and event.last_at > end]
    if end:
        _turn_back(went_on, end)
    cards = []
    for event, outline in outlines.items():
        shown = {
            story.pk: StoryCard(story, sources.credit(story.lead, group))
            for group in outline.groups
            if (story := stories.get(group[0].id))
        }
        if outline.head in shown:
            until = timezone.localdate(end) if event in went_on else None
            cards.append(EventCard(event, shown[outline.head], list(shown.values()), until))
    return cards


def find_event(event_id: int, *, hidden_too: bool = False) -> Event | None:
    """That one, or the event that took it in."""
    if event_id > BigIntegerField.MAX_BIGINT:
        return None
    event = Event.objects.filter(pk=event_id).first()
    event = event or Event.objects.filter(pk__in=current_ids([event_id]).values()).first()
    return event if event and (hidden_too or not event.hidden) else None


def _newest_matches(events: list[Event], matches: Mapping[int, int]) -> QuerySet[Story]:
    by_event: dict[int, list[int]] = {event.pk: [] for event in events}
    for story, event_id in matches.items():
        by_event.get(event_id, []).append(story)
    return Story.objects.filter(pk__in=[story for stories in by_event.values() for story in stories[:_MATCHES_READ]])


def _turn_back(events: list[Event], end: datetime) -> None:
    """Give the events, in memory, the size and the time that they had at `end`."""
    until_then = Report.objects.filter(story__event__in=events, story__hidden=False, pk__lte=key_range(None, end)[1])
    rows = until_then.values_list("story__event").annotate(Count("pk"), Max("story__first_at"))
    totals = {event_id: (posts, min(developed_at, end)) for event_id, posts, developed_at in rows}
    for event in events:
        event.posts, event.developed_at = totals.get(event.pk, (event.posts, end))
