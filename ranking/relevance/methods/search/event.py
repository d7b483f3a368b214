"""Whether a search names an event, judging by its matches; and if so, when that was and what its hashtags are."""

import re
from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ranking.relevance.methods.signals.candidates import CandidateSet
from twitrank.text.search_words import SearchWords
from twitrank.text.terms import needle
from twitrank.text.tokens import token_string

FEWEST_POSTS, _FEWEST_AT_THE_PEAK = 12, 6  # with different wordings
_USUAL = 0.4  # the share of an event's posts with a word that is part of its name
_LEAST_SHARE = 0.25  # of all the posts with the words
_RIVAL_SHARE = 0.5  # of the largest burst
_BUSIEST_HOURS = 48  # either side of the peak
_HOURS_BEFORE, _HOURS_AFTER = 14 * 24, 21 * 24  # the peak, in which the event's hashtags are taken to mean it

_HASHTAG = re.compile(r"#([A-Za-z0-9]{3,40})\b")
_MOST_HASHTAGS = 5
_FEWEST_USES, _LEAST_USE = 3, 0.02  # among the event's posts
_LEAST_OWNED = 0.04  # the share of all a hashtag's posts that are those
_POSTS_READ = 250


class Event(NamedTuple):
    words: tuple[str, ...]  # those of the search that name it; any others ask for an aspect of it
    start: datetime
    since: datetime  # generous bounds
    until: datetime
    hashtags: tuple[str, ...]  # as tokens

    def covers(self, hours: np.ndarray) -> np.ndarray:
        """An undated post may belong to any event."""
        return ~((hours < self.since.timestamp() / 3600) | (hours > self.until.timestamp() / 3600))


def find_event(words: SearchWords, matches: CandidateSet, held: np.ndarray) -> Event | None:
    """An event is a burst of different posts with a name and the word that goes with it, as "floods" with "Alberta"."""
    if not words.required or matches.size < FEWEST_POSTS:
        return None
    terms = list(words.weights)
    is_subject = held[:, _kind_of_event(words, matches, held)].all(axis=1)
    dated = np.flatnonzero(is_subject & ~np.isnan(matches.hours)).tolist()
    rows = np.array(list({matches.posts[row].tokens: row for row in dated}.values()), int)
    if len(rows) < FEWEST_POSTS:
        return None
    rows = rows[np.argsort(matches.hours[rows])]
    hours = matches.hours[rows]
    firsts, ends = np.searchsorted(hours, hours - _BUSIEST_HOURS), np.searchsorted(hours, hours + _BUSIEST_HOURS)
    sizes = ends - firsts
    if sizes.max() < max(_FEWEST_AT_THE_PEAK, _LEAST_SHARE * len(rows)):
        return None
    # Of two like events with one name, readers of news mean the later.
    latest = hours[sizes >= _RIVAL_SHARE * sizes.max()][-1]
    peak = int((sizes * (abs(hours - latest) < _HOURS_AFTER)).argmax())
    since, until = hours[peak] - _HOURS_BEFORE, hours[peak] + _HOURS_AFTER
    own = rows[(hours >= since) & (hours <= until)]
    shares = zip(terms, held[own].mean(axis=0), strict=True)
    named = tuple(term for term, share in shares if share >= _USUAL or term in words.required)
    return Event(named, _time(hours[firsts[peak]]), _time(since), _time(until), _hashtags(matches, own))


def _kind_of_event(words: SearchWords, matches: CandidateSet, held: np.ndarray) -> list[int]:
    """The place among the terms, if any, of the word beside a name that posts most often write beside it too."""
    text, counts = "".join(matches.token_strings), {}
    for place, pair in enumerate(pairwise(words.weights)):
        if (pair[0] in words.required) != (pair[1] in words.required):
            other = place + (pair[0] in words.required)
            counts[other] = (text.count(needle(pair)), held[:, other].sum())
    return [max(counts, key=counts.__getitem__)] if counts else []


def _time(hours: float) -> datetime:
    return datetime.fromtimestamp(max(hours, 0) * 3600, UTC)


def _hashtags(matches: CandidateSet, rows: np.ndarray) -> tuple[str, ...]:
    """Those that the event's posts use often, and other posts not much more: #qldfloods, but not #breaking."""
    read = rows[:: 1 + len(rows) // _POSTS_READ].tolist()
    uses = Counter(_HASHTAG.findall(" ".join([matches.posts[row].text for row in read]).lower()))
    corpus, found = matches.corpus, []
    for hashtag, count in uses.most_common(3 * _MOST_HASHTAGS):
        token = token_string(hashtag)
        is_usual = count >= max(_FEWEST_USES, _LEAST_USE * len(read))
        is_own = count * len(rows) / len(read) >= _LEAST_OWNED * corpus.counts[token] * corpus.stride
        if is_usual and is_own and token not in matches.terms:
            found.append(token)
    return tuple(dict.fromkeys(found))[:_MOST_HASHTAGS]
