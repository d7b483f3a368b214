"""Whether a search names an event, judging by its matches; and if so, when that was and what its hashtags are."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ranking.relevance.methods.search.emergencies import first_kind, tell_of_an_emergency
from ranking.relevance.methods.signals.candidates import CandidateSet
from twitrank.text.search_words import SearchWords
from twitrank.text.terms import needle
from twitrank.text.tokens import token_string
from twitrank.text.words import is_made_of_words

FEWEST_POSTS, _FEWEST_AT_THE_PEAK = 12, 6  # with different wordings
_USUAL = 0.4  # the share of an event's posts with a word that is part of its name
_LEAST_SHARE = 0.25  # of all the posts with the words
_RIVAL_SHARE = 0.5  # of the largest burst
_BUSIEST_HOURS = 48  # either side of the peak
_HOURS_BEFORE, _HOURS_AFTER = 14 * 24, 21 * 24  # the peak, in which the event's hashtags are taken to mean it

_HASHTAG = re.compile(r"#([A-Za-z0-9]{3,40})\b")
_MOST_HASHTAGS = 8
_SPELLED = 5  # letters of a word that show it in a hashtag
_FEWEST_USES, _LEAST_USE = 3, 0.01  # among the event's posts
_LEAST_OWNED = 0.04  # the share of all a hashtag's posts that are those
_POSTS_READ = 250


class Event(NamedTuple):
    words: tuple[str, ...]  # those of the search that name it; any others ask for an aspect of it
    start: datetime
    since: datetime  # generous bounds
    until: datetime
    hashtags: tuple[str, ...]  # as tokens

    def marks(self, words: SearchWords) -> list[tuple[str, ...]]:
        """A post with all of one of these is about the event: #qldfloods alone, but #auspol only beside a word."""
        alone = [(hashtag,) for hashtag in self.hashtags if _spells(hashtag, self.words)]
        return alone + [(tag, term) for tag in self.hashtags if (tag,) not in alone for term in words.weights]

    def covers(self, hours: np.ndarray) -> np.ndarray:
        """An undated post may belong to any event."""
        return ~((hours < self.since.timestamp() / 3600) | (hours > self.until.timestamp() / 3600))


def find_event(words: SearchWords, matches: CandidateSet, held: np.ndarray) -> Event | None:
    """A burst of different posts about an emergency, with a name and the word that goes with it: "Alberta floods"."""
    if not words.required or matches.size < FEWEST_POSTS:
        return None
    terms = list(words.weights)
    subject = _kind_of_event(words, matches, held)
    dated = np.flatnonzero(held[:, subject].all(axis=1) & ~np.isnan(matches.hours)).tolist()
    if kind := first_kind(" ".join(terms[place] for place in subject)):
        of_that_kind = [row for row in dated if first_kind(matches.token_strings[row]) == kind]
        dated = of_that_kind if len(of_that_kind) >= FEWEST_POSTS else dated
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
    if not tell_of_an_emergency([matches.token_strings[row] for row in own.tolist()]):
        return None
    shares = zip(terms, held[own].mean(axis=0), strict=True)
    named = tuple(term for term, share in shares if share >= _USUAL or term in words.required)
    hashtags = _hashtags(matches, own, named, words.names)
    return Event(named, _time(hours[firsts[peak]]), _time(since), _time(until), hashtags)


def _kind_of_event(words: SearchWords, matches: CandidateSet, held: np.ndarray) -> list[int]:
    """The place among the terms of the word beside a name that posts most often write beside it too.

    In a search of names alone, they go with each other, if enough posts have them all.
    """
    if len(words.required) == len(words.weights) and held.all(axis=1).sum() >= FEWEST_POSTS:
        return list(range(len(words.weights)))
    text, counts = "".join(matches.token_strings), {}
    for place, pair in enumerate(pairwise(words.weights)):
        if (pair[0] in words.required) != (pair[1] in words.required):
            other = place + (pair[0] in words.required)
            counts[other] = (text.count(needle(pair)), held[:, other].sum())
    return [max(counts, key=counts.__getitem__)] if counts else []


def _time(hours: float) -> datetime:
    return datetime.fromtimestamp(max(hours, 0) * 3600, UTC)


def _hashtags(matches: CandidateSet, rows: np.ndarray, named: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """Those that the event's posts use often, and that are its own: #qldfloods, but not #breaking or #massshooting."""
    read = rows[:: 1 + len(rows) // _POSTS_READ].tolist()
    uses = Counter(_HASHTAG.findall(" ".join([matches.posts[row].text for row in read]).lower()))
    corpus, found = matches.corpus, []
    for hashtag, count in uses.most_common(3 * _MOST_HASHTAGS):
        if count < max(_FEWEST_USES, _LEAST_USE * len(read)):
            break
        token = token_string(hashtag)
        is_mostly_here = count * len(rows) / len(read) >= _LEAST_OWNED * corpus.counts[token] * corpus.stride
        is_own = _spells(token, names) or ((is_mostly_here or _spells(token, named)) and not is_made_of_words(hashtag))
        if is_own and token not in matches.terms:
            found.append(token)
    return tuple(dict.fromkeys(found))[:_MOST_HASHTAGS]


def _spells(hashtag: str, terms: Sequence[str]) -> bool:
    """Two letters would be in many a hashtag by chance."""
    return any(len(term) > len("la") and term[:_SPELLED] in hashtag for term in terms)
