"""Picks the few words, and the place, that say what a group of headlines is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from twitrank.text.bav import find_terms
from twitrank.text.languages import all_languages, guess_language, language_by_script
from twitrank.text.languages.rules import KeywordWeight, TermRole
from twitrank.text.places import Place, find_places, locate
from twitrank.text.tokens import token_string, tokenize

FEWEST_WORDS, USUAL_WORDS, MOST_WORDS = 2, 3, 5
MOST_NAMES = 2  # which leaves room for what happened

_IN_SUMMARY_TOO = 1.3  # multiplies a word's weight
_COST_OF_POSITION, _LAST_POSITION = 0.015, 20  # headlines put first what matters
_SHARED_BY = 0.6  # of the headlines, for the outlets to agree on a word
_TITLE_VOTE, _SUMMARY_VOTE, _TAG_VOTE = 1.0, 0.4, 0.8  # for a place
_AFTER_PREPOSITION = 1.5  # multiplies a vote: "in Dublin" says where, while "Dublin says" may not
_PREPOSITIONS = tuple(word for language in all_languages() for word in language.keywords.place_prepositions)
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{5}")  # Title Case has none so long


class HeadlineText(NamedTuple):
    """One headline, with what its feed said about it."""

    title: str
    summary: str = ""
    names: Sequence[str] = ()
    places: Sequence[str] = ()


class Wording(NamedTuple):
    words: str
    place: str
    headline: str  # the most typical of the group


def bare_title(title: str) -> str:
    """Without the name of a column or its writer, which would tie unrelated headlines together."""
    for language in all_languages():
        title = language.keywords.bare_title(title) or title
    return title


def describe(headlines: Sequence[HeadlineText]) -> Wording:
    """Words score by their kind, by how many of the headlines use them, and by recurring in the summaries."""
    scores: dict[str, float] = defaultdict(float)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    orders, names = [], set()
    for headline in headlines:
        summary = f" {token_string(headline.summary)} "
        weighted = {token_string(word, for_query=True): (word, weight) for word, weight in _weighted_words(headline)}
        for position, (key, (word, weight)) in enumerate(weighted.items()):
            emphasis = _IN_SUMMARY_TOO if f" {key} " in summary else 1
            scores[key] += weight * emphasis * (1 - _COST_OF_POSITION * min(position, _LAST_POSITION))
            spellings[key][word] += 1
            if weight == KeywordWeight.NAME:
                names.add(key)
        orders.append(list(weighted))
    for key in scores:
        scores[key] *= spellings[key].total() ** 0.5
    shared = {key for key in scores if len(headlines) > 1 and spellings[key].total() > _SHARED_BY * len(headlines)}
    spelled = {key: spellings[key].most_common(1)[0][0] for key in sorted(scores, key=lambda key: -scores[key])}
    chosen = _choose(spelled, shared, names)
    # The typical headline has most of the chosen words, and fewest others.
    order = max(orders, key=lambda keys: (len(set(chosen).intersection(keys)), -len(keys)))
    typical = headlines[orders.index(order)]
    chosen.sort(key=lambda key: order.index(key) if key in order else len(order))
    words = [spelled[key] for key in chosen]
    if len(" ".join(words).split()) < FEWEST_WORDS:
        words = _words_of(bare_title(typical.title))[:MOST_WORDS]
    return Wording(" ".join(words), _place(headlines), typical.title)


def _choose(ranked: dict[str, str], shared: set[str], names: set[str]) -> list[str]:
    """Platforms want every word in a post, so a fourth is taken only if the outlets agree on it."""
    chosen: list[str] = []
    for key, word in ranked.items():
        wanted = USUAL_WORDS + 1 if key in shared else USUAL_WORDS
        if len(chosen) >= wanted:
            break
        too_long = len(" ".join([word, *map(ranked.__getitem__, chosen)]).split()) > MOST_WORDS
        enough_names = key in names and len(names.intersection(chosen)) >= MOST_NAMES
        if not (too_long or enough_names or any(repeats(word, ranked[other]) for other in chosen)):
            chosen.append(key)
    return chosen


def repeats(word: str, other: str) -> bool:
    """Whether the two share a stem, or are a town and its country."""
    places = [mention.place for mention in find_places(f"{word} / {other}")]
    nested = len(places) == 2 and (places[0].contains(places[1]) or places[1].contains(places[0]))
    return nested or not {*tokenize(word)}.isdisjoint(token_string(other, for_query=True).split())


def _weighted_words(headline: HeadlineText) -> Iterator[tuple[str, float]]:
    title = bare_title(headline.title)
    roles = {term.written: term.role for term in find_terms(title, guess_language(title))}
    names = [name for name in headline.names if name in title]
    names += [written for written, role in roles.items() if role is not TermRole.BEHAVIOR]
    names += [mention.name for mention in find_places(title)]
    tagged_words = {word for name in headline.names for word in name.split()}
    is_title_case = not _LOWER_CASE_WORD.search(title)
    for part, is_name in _split_at_names(title, names):
        if is_name:
            is_searchable = len(token_string(part)) >= language_by_script(part).keywords.shortest_name
            yield part, KeywordWeight.NAME if is_searchable else KeywordWeight.OTHER
            continue
        for word in _words_of(part):
            if len(word) < 2 or not word[0].isalpha():
                continue
            rules = language_by_script(word).keywords
            if weight := rules.weigh(word, roles.get(word.lower()), word in tagged_words):
                has_idle_capital = word.istitle() and (is_title_case or title.startswith(word))
                is_ordinary = weight < KeywordWeight.NAME and word.lower() not in rules.always_capitalised
                yield word.lower() if has_idle_capital and is_ordinary else word, weight


def _split_at_names(title: str, names: list[str]) -> Iterator[tuple[str, bool]]:
    """The title's parts, each with whether it is a name. A place or a name of two words stays whole."""
    whole = [name for name in sorted(set(names), key=len, reverse=True) if len(name.split()) <= 2 or find_places(name)]
    pattern = f"{language_by_script(title).keywords.word_start}({'|'.join(map(re.escape, whole))})(?![a-z])"
    parts = re.split(pattern, title) if whole else [title]
    return zip(parts, cycle([False, True]))


def _words_of(text: str) -> list[str]:
    return language_by_script(text).keywords.words(text)


def _place(headlines: Sequence[HeadlineText]) -> str:
    """The place with most support, narrowed to a city or region in it that is named nearly as often."""
    votes: dict[Place, float] = defaultdict(float)
    for headline in headlines:
        for text, weight in ((headline.title, _TITLE_VOTE), (headline.summary, _SUMMARY_VOTE)):
            mentions = find_places(text)
            where = {each.place for each in mentions if text.endswith(_PREPOSITIONS, 0, each.start)}
            for place in dict.fromkeys(mention.place for mention in mentions):
                if place in where or text is headline.title or not place.depth:  # in a summary, it may be a firm's name
                    votes[place] += weight * (_AFTER_PREPOSITION if place in where else 1)
        for place in dict.fromkeys(place for tag in headline.places for place in locate(tag)):
            votes[place] += _TAG_VOTE
    if not votes:
        return _unlisted_place(headlines)
    best = max(votes, key=lambda place: sum(votes[other] for other in votes if place.contains(other)))
    inside = [place for place in votes if best.contains(place) and votes[place] >= votes[best] / 2]
    return max(inside, key=lambda place: (place.depth, votes[place])).label


def _unlisted_place(headlines: Sequence[HeadlineText]) -> str:
    """A town that no list has, known by how it is written: "in Lowen Falls", 石棠县."""
    terms = (term for headline in headlines for term in find_terms(headline.title, guess_language(headline.title)))
    venues = Counter(term.written for term in terms if term.role is TermRole.VENUE)
    return max(venues, key=venues.__getitem__, default="")[:200]
