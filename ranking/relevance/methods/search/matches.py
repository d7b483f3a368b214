"""The posts that answer a search, and what they show of its context. No trained model has a part in this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol

import numpy as np

from ranking.relevance.methods.records import CandidatePost, CorpusSample, QueryContext
from ranking.relevance.methods.search.event import FEWEST_POSTS, Event, find_event
from ranking.relevance.methods.signals.candidates import CandidateSet
from twitrank.text.search_words import SearchWords
from twitrank.text.terms import Terms, needle

_FRESH_HOURS = 7 * 24


class Source(Protocol):
    """Where a search finds its posts: the index, or in an evaluation a query's candidates."""

    def matching(self, words: SearchWords) -> Sequence[CandidatePost]:
        """Posts with one of the required words or, where none is required, with any word."""

    def tagged(self, words: SearchWords, event: Event) -> Sequence[CandidatePost]:
        """Posts of the event's time with one of its hashtags and any word."""


@dataclass(frozen=True)
class ListedPosts:
    posts: Sequence[CandidatePost]

    def matching(self, words: SearchWords) -> list[CandidatePost]:
        wanted = Terms(words.required or words.weights)
        return [post for post in self.posts if wanted.found_in(post.tokens)]

    def tagged(self, words: SearchWords, event: Event) -> list[CandidatePost]:
        hashtags, wanted = Terms(event.hashtags), Terms(words.weights)
        timely = (post for post in self.posts if event.since <= post.created_at <= event.until)
        return [post for post in timely if hashtags.found_in(post.tokens) and wanted.found_in(post.tokens)]


@dataclass(frozen=True)
class Matches:
    candidates: CandidateSet
    coverage: np.ndarray  # the share of the words' weight that each post has
    tiers: np.ndarray  # a post comes before all those of a higher tier
    is_focused: bool = False  # the search names an event, and many of its posts have all the words


def find_matches(words: SearchWords, source: Source, corpus: CorpusSample, now: datetime | None) -> Matches:
    """Among posts with the name, those with the other words come first, and those of another event last."""
    found = CandidateSet(QueryContext(words.text, query_time=now, focus=0), list(source.matching(words)), corpus)
    needles, weights = [needle([term]) for term in words.weights], np.array(list(words.weights.values()))
    held = found.holds(needles)
    event = find_event(words, found, held)
    if event is None:
        lacks_a_name = ~held[:, [term in words.names for term in words.weights]].all(axis=1)
        tiers = np.where(held.all(axis=1) | (not words.names), 0, 1 + lacks_a_name)
        return Matches(found, _share(held, weights), tiers)

    names_it = np.array([term in event.words for term in words.weights])
    is_name = np.array([term in words.required for term in words.weights])
    is_focused = held[event.covers(found.hours)][:, ~names_it].all(axis=1).sum() >= FEWEST_POSTS
    if is_focused:
        found, is_tagged = _with_tagged(found, source.tagged(words, event) if event.hashtags else (), event)
        held = found.holds(needles) | np.outer(is_tagged, names_it)
    missing, is_timely = (~held[:, ~is_name]).sum(axis=1), event.covers(found.hours)
    if now:  # the same words may name something new, of which there are few posts yet
        is_timely |= (found.hours > now.timestamp() / 3600 - _FRESH_HOURS) & (missing == 0)
    # A focused ranker looks for news and hardly at the words, so its tiers are finer.
    tiers = 2 * missing + ~is_timely if is_focused else missing.clip(max=1)
    tiers[~is_timely & ~held[:, names_it & ~is_name].all(axis=1)] = tiers.max() + 1
    return Matches(found, _share(held, weights), tiers, is_focused)


def _with_tagged(found: CandidateSet, tagged: Sequence[CandidatePost], event: Event) -> tuple[CandidateSet, np.ndarray]:
    keys = {post.pk for post in tagged}
    posts = list({post.pk: post for post in (*found.posts, *tagged)}.values())
    query = replace(found.query, event_time=event.start, focus=1)
    return CandidateSet(query, posts, found.corpus), np.array([post.pk in keys for post in posts])


def _share(held: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return held @ weights / (weights.sum() or 1)
