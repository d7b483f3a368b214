"""The few words that find an event's posts (its names, its place and its kind of happening), and where it happened.

Web processes call this, so it uses no tagger. A word counts by its kind, and by how many of the reports have it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from statistics import fmean
from typing import NamedTuple

from judging.queries.suggestions.keywords import FEWEST_WORDS, MOST_NAMES, MOST_WORDS, USUAL_WORDS, repeats
from ranking.news.methods.headline import split_headline
from twitrank.text.languages import language_by_script
from twitrank.text.languages.rules import KeywordWeight
from twitrank.text.markup import own_words
from twitrank.text.places import Place, find_places
from twitrank.text.terms import needle
from twitrank.text.tokens import token_string

_AFTER_THE_HEADLINE = 100  # characters that are read
_IN_THE_REST = 0.4  # of what a word counts for in the headline
_COST_OF_POSITION = 0.15  # from a report's first character to its last
_WORTH_ADDING = 0.3  # of the best word's score
_COUNTRY = 0.8  # multiplies its weight, since a country is in the news for many things at once
_FEWEST_NAMING = 0.15  # of the reports, for a place to be the event's
_NEARLY_AS_OFTEN = 0.5


class _Report(NamedTuple):
    headline: str
    rest: str


class _Word(NamedTuple):
    written: str
    weight: float
    reports: int  # that have it
    score: float
    position: float  # in the reports that have it, from 0 to 1


def choose_words(texts: Sequence[str]) -> str:
    """Each text should be worded differently. Platforms want every word in a post, so two or three are chosen."""
    reports = list(map(_read, texts))
    words = _ranked(list(_scored_words(reports)))
    best = max((word.score for word in words), default=0)
    chosen: list[_Word] = []
    for word in words:
        is_weak = word.score < _WORTH_ADDING * best or word.reports < min(len(texts), 2)
        if len(chosen) < (FEWEST_WORDS if is_weak else USUAL_WORDS) and _adds_to(word, chosen):
            chosen.append(word)
    chosen.sort(key=lambda word: word.position)
    return " ".join(_as_people_write([word.written for word in chosen], reports))


def choose_place(texts: Sequence[str]) -> str:
    """The place that most reports name, narrowed to one inside it that is named nearly as often."""
    named = [
        {each.place: _IN_THE_REST for each in find_places(rest)} | {each.place: 1 for each in find_places(headline)}
        for headline, rest in map(_read, texts)
    ]

    def share(place: Place) -> float:
        return fmean(max((vote for other, vote in each.items() if place.contains(other)), default=0) for each in named)

    shares = {place: share(place) for place in dict.fromkeys(place for votes in named for place in votes)}
    widest = max(shares, key=shares.__getitem__, default=None)
    if widest is None or shares[widest] < _FEWEST_NAMING:
        return ""
    inside = [each for each in shares if widest.contains(each) and shares[each] >= _NEARLY_AS_OFTEN * shares[widest]]
    return max(inside, key=lambda place: (place.depth, shares[place])).label


def _read(text: str) -> _Report:
    headline, rest = split_headline(text)
    return _Report(own_words(headline), own_words(rest)[:_AFTER_THE_HEADLINE])


def _ranked(words: Sequence[_Word]) -> list[_Word]:
    """The main kind of happening first, unless it is seldom named. The others, such as a rescue, are mere nouns."""
    best = max((word.score for word in words), default=0)
    happenings = [word for word in words if word.weight == KeywordWeight.EVENT and word.score >= _WORTH_ADDING * best]
    main = max(happenings, key=lambda word: word.score, default=None)
    as_noun = KeywordWeight.NOUN / KeywordWeight.EVENT
    others = [
        word._replace(score=word.score * as_noun) if word in happenings else word for word in words if word is not main
    ]
    return [*filter(None, [main]), *sorted(others, key=lambda word: -word.score)]


def _as_people_write(words: Sequence[str], reports: Sequence[_Report]) -> Sequence[str]:
    """In the order that the reports most often have them side by side: "school shooting"."""
    text = "|".join(part for report in reports for part in report).replace(" ", "").lower()

    def side_by_side(order: Sequence[str]) -> int:
        return sum(text.count("".join(pair).replace(" ", "").lower()) for pair in pairwise(order))

    return max(permutations(words), key=side_by_side)


def _adds_to(word: _Word, chosen: Sequence[_Word]) -> bool:
    too_long = sum(len(each.written.split()) for each in [word, *chosen]) > MOST_WORDS
    enough_names = sum(each.weight == KeywordWeight.NAME for each in [word, *chosen]) > MOST_NAMES
    return not (too_long or enough_names or any(_overlap(word.written, other.written) for other in chosen))


def _overlap(word: str, other: str) -> bool:
    """Also "quake" and "earthquake", or "floods" and "FloodPH"."""
    shorter, longer = sorted((token_string(each, for_query=True) for each in (word, other)), key=len)
    return shorter in longer or repeats(word, other)


def _scored_words(reports: Sequence[_Report]) -> Iterator[_Word]:
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    weights: defaultdict[str, Counter[float]] = defaultdict(Counter)
    for written, weight in (each for report in reports for text in report for each in _weighted_words(text)):
        if key := token_string(written, for_query=True):
            spellings[key][written] += 1
            if weight:
                weights[key][weight] += 1

    headlines = [f" {token_string(report.headline)} " for report in reports]
    wholes = [f"{headline}{token_string(report.rest)} " for headline, report in zip(headlines, reports, strict=True)]
    for key, counts in spellings.items():
        written, wanted = counts.most_common(1)[0][0], needle(key.split())
        if positions := [at / len(whole) for whole in wholes if (at := whole.find(wanted)) >= 0]:
            weight = max(weights[key], key=weights[key].__getitem__, default=KeywordWeight.NOUN)
            in_headlines, position = sum(wanted in headline for headline in headlines), fmean(positions)
            uses = in_headlines + _IN_THE_REST * (len(positions) - in_headlines)
            yield _Word(written, weight, len(positions), weight * uses * (1 - _COST_OF_POSITION * position), position)


def _weighted_words(text: str) -> Iterator[tuple[str, float | None]]:
    """A place's name stays whole."""
    rules, start = language_by_script(text).keywords, 0
    for mention in find_places(text):
        yield from rules.untagged_words(text, start, mention.start)
        if len(token_string(mention.name)) >= rules.shortest_name:
            yield mention.name, KeywordWeight.NAME * (1 if mention.place.depth else _COUNTRY)
        start = mention.end
    yield from rules.untagged_words(text, start, len(text))
