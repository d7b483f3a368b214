"""From a search to the news: the events that its words find, and the event of each result."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ranking.news.display.event_cards import EventCard, load_event_cards
from ranking.news.display.matching import matching_stories
from ranking.news.models import Event
from ranking.search.forms import Search
from ranking.search.results import Hit
from twitrank.core.sql import placeholders, select

_MOST_EVENTS = 3
_LEAST_SHARE = 0.15  # of the best event's weight; one with less only mentions the words
_NEWEST_STORIES = 20  # the next so many count half as much


class EventLink(NamedTuple):
    id: int
    story: int
    posts: int

    @property
    def url(self) -> str:
        return f"{Event(pk=self.id).get_absolute_url()}#story-{self.story}"


def events_of(hits: Sequence[Hit]) -> list[EventLink | None]:
    """For each result, the event of its post or else of a copy. A post that is not news, or is hidden, has none."""
    keys = [post.pk for hit in hits for post in (hit.post, *hit.copies[:1])]
    if not keys:
        return []
    rows = select(
        "SELECT post_id, event_id, story_id, news_event.posts FROM news_report "
        "JOIN news_story ON news_story.id = story_id JOIN news_event ON news_event.id = event_id "
        f"WHERE post_id IN ({placeholders(keys)}) AND NOT news_story.hidden",
        keys,
    )
    links = {key: EventLink(*link) for key, *link in rows}
    return [next(filter(None, (links.get(post.pk) for post in (hit.post, *hit.copies[:1]))), None) for hit in hits]


def matching_events(search: Search, *, posts: int, rounds: int) -> list[int]:
    """The few with the most stories that have every word. Older stories count ever less."""
    if not search.text.words:
        return []
    weights: defaultdict[int, float] = defaultdict(float)
    stories = matching_stories(search.text, search.scope, posts_a_round=posts, rounds=rounds)
    for place, event in enumerate(stories.values()):
        weights[event] += 1 / (_NEWEST_STORIES + place)
    best = sorted(weights, key=lambda event: -weights[event])[:_MOST_EVENTS]
    return [event for event in best if weights[event] >= _LEAST_SHARE * weights[best[0]]]


def event_cards(search: Search) -> list[EventCard]:
    return load_event_cards(matching_events(search, posts=1000, rounds=2))
