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
        """Posts of the event's time with one of its marks."""


@dataclass(frozen=True)
class ListedPosts:
    posts: Sequence[CandidatePost]

    def matching(self, words: SearchWords) -> list[CandidatePost]:
        wanted = Terms(words.required or words.weights)
        return [post for post in self.posts if wanted.found_in(post.tokens)]

    def tagged(self, words: SearchWords, event: Event) -> list[CandidatePost]:
        marks = [[needle([term]) for term in mark] for mark in event.marks(words)]
        timely = (post for post in self.posts if event.since <= post.created_at <= event.until)
        return [post for post in timely if any(all(each in f" {post.tokens} " for each in mark) for mark in marks)]


@dataclass(frozen=True)
class Matches:
    candidates: CandidateSet
    coverage: np.ndarray  # the share of the words' weight that each post has
    tiers: np.ndarray  # a post comes before all those of a higher tier
    is_focused: bool = False  # the search names an event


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
    # Where few posts have the aspect, hashtags would only bring more without it.
    is_well_covered = held[event.covers(found.hours)][:, ~names_it].all(axis=1).sum() >= FEWEST_POSTS
    if is_well_covered and event.hashtags:
        found, is_tagged = _with_tagged(found, source.tagged(words, event))
        held = found.holds(needles) | np.outer(is_tagged, names_it)
    found.query = replace(found.query, event_time=event.start, focus=1)
    missing, is_timely = (~held[:, ~is_name]).sum(axis=1), event.covers(found.hours)
    if now:  # the same words may name something new, of which there are few posts yet
        is_timely |= (found.hours > now.timestamp() / 3600 - _FRESH_HOURS) & (missing == 0)
    # A focused ranker looks for news and not at the words, so its tiers are finer.
    tiers = np.where(is_timely, 2 * missing, np.where(missing, 2 * len(needles) + missing, 1))
    return Matches(found, _share(held, weights), tiers, is_focused=True)


def _with_tagged(found: CandidateSet, tagged: Sequence[CandidatePost]) -> tuple[CandidateSet, np.ndarray]:
    keys = {post.pk for post in tagged}
    posts = list({post.pk: post for post in (*found.posts, *tagged)}.values())
    return CandidateSet(found.query, posts, found.corpus), np.array([post.pk in keys for post in posts])


def _share(held: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return held @ weights / (weights.sum() or 1)
