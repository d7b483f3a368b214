"""The few words that find an event's posts: its names, its place and its kind of happening.

Web processes call this, so it uses no tagger or dictionary. A word counts by how many of the reports have it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judging.queries.suggestions.keywords import FEWEST_WORDS, MOST_WORDS, USUAL_WORDS, repeats
from ranking.news.methods.headline import split_headline
from twitrank.text.languages import language_by_script
from twitrank.text.languages.rules import KeywordWeight
from twitrank.text.markup import own_words
from twitrank.text.places import find_places
from twitrank.text.terms import needle
from twitrank.text.tokens import HAN, token_string

_OPENING = 140  # characters of a post; what follows is detail
_HAN_RUN = re.compile(f"[{HAN}]+")
_HAN_WORD_LENGTHS = range(2, 7)
_SAME_WORD = 0.75  # a run of characters is part of a longer one if that is in this share of its reports
_COST_OF_POSITION = 0.3  # from a report's first character to its last
_WORTH_ADDING = 0.3  # of the best word's score
_MOST_NAMES = 2  # which leaves room for what happened
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{5}")  # Title Case has none so long
_MID_SENTENCE = re.compile(r"[a-z,] $")


class ReportText(NamedTuple):
    text: str
    names: Sequence[str] = ()  # what a tagger found when the post was scored
    verbs: Sequence[str] = ()


class _Word(NamedTuple):
    written: str
    weight: float
    score: float
    position: float  # in the reports that have it, from 0 to 1


def choose_words(reports: Sequence[ReportText]) -> str:
    """Each report should be worded differently. Platforms want every word in a post, so two or three are chosen."""
    words = sorted(_scored_words(reports), key=lambda word: -word.score)
    happenings = [word for word in words if word.weight == KeywordWeight.EVENT]
    chosen = [word for word in happenings[:1] if word.score >= _WORTH_ADDING * words[0].score]
    for word in words:
        is_weak = word.score < _WORTH_ADDING * words[0].score
        if len(chosen) >= (FEWEST_WORDS if is_weak else USUAL_WORDS):
            break
        if _adds_to(word, chosen):
            chosen.append(word)
    return " ".join(word.written for word in sorted(chosen, key=lambda word: word.position))


def _adds_to(word: _Word, chosen: Sequence[_Word]) -> bool:
    too_long = sum(len(each.written.split()) for each in [word, *chosen]) > MOST_WORDS
    enough_names = sum(each.weight == KeywordWeight.NAME for each in [word, *chosen]) > _MOST_NAMES
    return not (too_long or enough_names or any(_overlap(word.written, other.written) for other in chosen))


def _overlap(word: str, other: str) -> bool:
    """Also "quake" and "earthquake", or "floods" and "FloodPH"."""
    shorter, longer = sorted((token_string(each, for_query=True) for each in (word, other)), key=len)
    return shorter in longer or repeats(word, other)


def _scored_words(reports: Sequence[ReportText]) -> Iterator[_Word]:
    texts = [own_words(" ".join(split_headline(report.text)))[:_OPENING] for report in reports]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    weights: defaultdict[str, Counter[float]] = defaultdict(Counter)
    found = [each for report, text in zip(reports, texts, strict=True) for each in _weighted_words(report, text)]
    for written, weight in [*found, *((run, KeywordWeight.NOUN) for run in _repeated_runs(texts))]:
        if key := token_string(written, for_query=True):
            spellings[key][written] += 1
            if weight:
                weights[key][weight] += 1

    tokens = [f" {token_string(text)} " for text in texts]
    for key, counts in spellings.items():
        written, wanted = counts.most_common(1)[0][0], needle(key.split())
        positions = [at / len(each) for each in tokens if (at := each.find(wanted)) >= 0]
        rules = language_by_script(written).keywords
        if not positions or rules.is_filler(written):
            continue
        weight = max(weights[key], key=weights[key].__getitem__, default=KeywordWeight.NOUN)
        if key in rules.happenings:
            weight = KeywordWeight.EVENT
        if weight != KeywordWeight.NAME and written.lower() not in rules.always_capitalised:
            written = written.lower()
        position = sum(positions) / len(positions)
        yield _Word(written, weight, weight * len(positions) * (1 - _COST_OF_POSITION * position), position)


def _weighted_words(report: ReportText, text: str) -> Iterator[tuple[str, float | None]]:
    """The weight is None where this report does not show whether the word is a name."""
    for name in [*report.names, *(mention.name for mention in find_places(text))]:
        if len(token_string(name)) >= language_by_script(name).keywords.shortest_name:
            yield name, KeywordWeight.NAME
    yield from ((verb, KeywordWeight.VERB) for verb in report.verbs)
    for run in _HAN_RUN.findall(text):
        happenings = language_by_script(run).keywords.happenings
        yield from ((token, None) for token in token_string(run).split() if token in happenings)
    spaced = _HAN_RUN.sub(" ", text)
    rules, is_title_case = language_by_script(spaced).keywords, not _LOWER_CASE_WORD.search(spaced)
    for word in rules.words(spaced):
        if len(word) < rules.shortest_name or not word[0].isalpha():
            continue
        if word.lower() in rules.always_capitalised:
            yield word, KeywordWeight.OTHER
        elif word.islower():
            yield word, KeywordWeight.NOUN
        else:
            tells = not is_title_case and _MID_SENTENCE.search(spaced, 0, spaced.find(word))
            yield word, KeywordWeight.NAME if tells else None


def _repeated_runs(texts: Sequence[str]) -> list[str]:
    """Chinese words, found without a segmenter: what several reports share, between different neighbours."""
    counts = Counter(run for text in texts for run in _runs(text))
    parts = {
        part for run, count in counts.items() for part in (run[1:], run[:-1]) if count >= _SAME_WORD * counts[part]
    }
    return [run for run, count in counts.items() if count > 1 and run not in parts and len(run) in _HAN_WORD_LENGTHS]


def _runs(text: str) -> dict[str, None]:
    lengths = [*_HAN_WORD_LENGTHS, _HAN_WORD_LENGTHS.stop]
    runs = _HAN_RUN.findall(text)
    return dict.fromkeys(run[at : at + size] for run in runs for size in lengths for at in range(len(run) - size + 1))
