"""From a search to the news: the events that its words find, and the event of each result."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ranking.news.display.event_cards import EventCard, load_event_cards
from ranking.news.display.matching import matching_stories
from ranking.news.methods.headline import split_headline
from ranking.news.models import Event
from ranking.news.models.edited import gravest
from ranking.search.forms import Search
from ranking.search.results import Hit
from twitrank.core.sql import placeholders, select
from twitrank.posts.models import Post
from twitrank.text.terms import Terms
from twitrank.text.tokens import token_string

_MOST_EVENTS = 3
_SEVERAL_STORIES = 3
_POSTS_FOR_CARDS, _POSTS_FOR_OFFERS = 1000, 150
_STORIES_READ = 8
_LEAST_SHARE = 0.15  # of the best event's weight; one with less only mentions the words
_NEWEST_STORIES = 20  # the next so many count half as much


class EventLink(NamedTuple):
    id: int
    story: int
    posts: int

    @property
    def url(self) -> str:
        return f"{Event(pk=self.id).get_absolute_url()}#story-{self.story}"


class EventOffer(NamedTuple):
    link: EventLink
    headline: str
    mark: str


def events_of(hits: Sequence[Hit]) -> list[EventLink | None]:
    """For each result, the event of its post or of one that says the same. Talk has none, nor has a hidden story."""
    keys = [post.pk for hit in hits for post in _alike(hit)]
    if not keys:
        return []
    rows = select(
        "SELECT post_id, event_id, story_id, news_event.posts FROM news_report "
        "JOIN news_story ON news_story.id = story_id JOIN news_event ON news_event.id = event_id "
        f"WHERE post_id IN ({placeholders(keys)}) AND NOT news_story.hidden",
        keys,
    )
    links = {key: EventLink(*link) for key, *link in rows}
    return [next(filter(None, (links.get(post.pk) for post in _alike(hit))), None) for hit in hits]


def _alike(hit: Hit) -> list[Post]:
    return [hit.post, *hit.copies[:1], *hit.similar[:1]]


def event_cards(search: Search) -> list[EventCard]:
    """A word in passing does not make an event a match: it must be in the headline, or in several stories."""
    stories, terms = _matching_events(search, _POSTS_FOR_CARDS, rounds=2), Terms(search.text.terms)
    return [
        card
        for card in load_event_cards(stories)
        if len(stories[card.event.pk]) >= _SEVERAL_STORIES or terms.found_in(token_string(card.headline))
    ]


def event_offers(search: Search) -> list[EventOffer]:
    """For a reader who is typing. Choosing an event's own headline takes too long, so one with the words stands in."""
    events, terms = _matching_events(search, _POSTS_FOR_OFFERS, rounds=1), Terms(search.text.terms)
    stories = [story for stories in events.values() for story in stories[:_STORIES_READ]]
    if not stories:
        return []
    rows = select(
        "SELECT event.id, story.id, event.posts, event.title, story.title, text, event.fact_check, story.fact_check "
        "FROM news_story story JOIN news_event event ON event.id = event_id "
        "JOIN news_report report ON post_id = lead_id JOIN posts_post post ON post.id = lead_id "
        f"WHERE story.id IN ({placeholders(stories)}) ORDER BY report.clarity DESC, story.weight DESC, story.id DESC",
        stories,
    )
    offers = {}
    for event, story, posts, event_title, story_title, text, *marks in rows:
        if event not in offers:
            headline = event_title or story_title or split_headline(text).title
            if event_title or terms.found_in(token_string(headline)):
                offers[event] = EventOffer(EventLink(event, story, posts), headline, gravest(*marks))
    return [offers[event] for event in events if event in offers]


def _matching_events(search: Search, posts: int, rounds: int) -> dict[int, list[int]]:
    """The few with the most stories that have every word, and those stories. Older ones count ever less."""
    if not search.text.words:
        return {}
    weights: defaultdict[int, float] = defaultdict(float)
    stories = defaultdict(list)
    matches = matching_stories(search.text, search.scope, posts_a_round=posts, rounds=rounds)
    for place, (story, event) in enumerate(matches.items()):
        weights[event] += 1 / (_NEWEST_STORIES + place)
        stories[event].append(story)
    best = sorted(weights, key=lambda event: -weights[event])[:_MOST_EVENTS]
    return {event: stories[event] for event in best if weights[event] >= _LEAST_SHARE * weights[best[0]]}
