"""What a briefing says, in whichever format it is then written."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from ranking.news import events
from ranking.news.decisions import marks
from ranking.news.display.cards import StoryCard
from ranking.news.display.event_cards import EventCard, load_event_cards
from ranking.news.models import Decision, FactCheck
from ranking.news.models.stories import with_mark

MOST_EVENTS = 50
_DEVELOPMENTS = 3


class Line(NamedTuple):
    """A headline, and who stands behind it."""

    text: str
    mark: str
    grounds: Decision | None  # of the mark
    at: datetime | None
    sources: str
    original: str  # the address of the post whose words these are
    post: int

    @property
    def mark_word(self) -> str:
        return FactCheck(self.mark).word

    @property
    def marked_text(self) -> str:
        return with_mark(self.text, self.mark)


class Section(NamedTuple):
    event: int
    path: str
    language: str
    head: Line
    developments: list[Line]  # newest first


class Briefing(NamedTuple):
    title: str
    made_at: datetime
    sections: list[Section]


def compile_briefing(title: str, event_ids: Sequence[int]) -> Briefing:
    """In the order given. Events that have become one are told once, and hidden ones not at all."""
    current = events.current_ids(event_ids)
    cards = load_event_cards(dict.fromkeys(current[each] for each in event_ids if each in current))
    on_events = marks.of_events(card.event for card in cards)
    on_stories = marks.of_stories(each.story for card in cards for each in card.developments)
    return Briefing(title, timezone.now(), [_section(card, on_events, on_stories) for card in cards])


def _section(card: EventCard, on_events: Mapping[int, Decision], on_stories: Mapping[int, Decision]) -> Section:
    head = _line(card.head, on_stories)._replace(text=card.headline, mark=card.fact_check)
    if card.fact_check != card.head.story.fact_check:
        head = head._replace(grounds=on_events.get(card.event.pk))
    developments = [_line(each, on_stories) for each in card.beneath[:_DEVELOPMENTS]]
    return Section(card.event.pk, card.url, card.head.story.language, head, developments)


def _line(card: StoryCard, on_stories: Mapping[int, Decision]) -> Line:
    story, lead = card.story, card.story.lead
    at = lead.created_at if lead.dated else None
    sources = card.credit.in_words(is_confirmed=story.fact_check == FactCheck.CONFIRMED)
    return Line(card.headline.title, story.fact_check, on_stories.get(story.pk), at, sources, lead.url, lead.pk)
