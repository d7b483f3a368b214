"""Picks the few words, and the place, that say what a group of headlines is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judging.queries.suggesting.vocabulary import CHINESE_FILLER, FILLER, HAPPENINGS
from twitrank.text.bav import Role, find_terms
from twitrank.text.bav.chinese import segment
from twitrank.text.bav.english_words import NOT_NAMES, look_up
from twitrank.text.language import guess_language
from twitrank.text.places import Place, find_places, locate
from twitrank.text.tokens import HAN, token_string, tokenize

FEWEST_WORDS, USUAL_WORDS, MOST_WORDS = 2, 3, 5

_MOST_NAMES = 2  # which leaves room for what happened
_NAME, _HAPPENING, _NOUN, _VERB, _OTHER = 1.5, 1.35, 1.0, 0.8, 0.4
_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W_]+(?:['’&-][^\W_]+)*")
_CONTRACTION = re.compile(r"\w+n['’]t\b|['’](?:s|ll|re|ve|d|m)\b")
_HAS_HAN = re.compile(f"[{HAN}]")
_LABEL = re.compile(r"^((?:[A-Z]\w+ ?){1,3}|In \w+): ")
_TRAILER = re.compile(r" \| .*| [-–—] (?:video|live|in pictures|podcast|as it happened)\W*$|[(（](?:组?图|视频)[)）]")


class Story(NamedTuple):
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
    label = _LABEL.match(title)
    if label and not find_places(label[1]) and all(look_up(word).tag for word in label[1].split()):
        title = title[label.end() :]
    return _TRAILER.sub("", title) or title


def describe(stories: Sequence[Story]) -> Wording:
    """Words score by their kind, by how many of the headlines use them, and by recurring in the summaries."""
    scores: dict[str, float] = defaultdict(float)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    orders, names = [], set()
    for story in stories:
        summary = f" {token_string(story.summary)} "
        weighted = {token_string(word, for_query=True): (word, weight) for word, weight in _weighted_words(story)}
        for position, (key, (word, weight)) in enumerate(weighted.items()):
            scores[key] += weight * (1.3 if f" {key} " in summary else 1) * (1 - 0.015 * min(position, 20))
            spellings[key][word] += 1
            if weight == _NAME:
                names.add(key)
        orders.append(list(weighted))
    for key in scores:
        scores[key] *= spellings[key].total() ** 0.5
    shared = {key for key in scores if len(stories) > 1 and spellings[key].total() > 0.6 * len(stories)}
    spelled = {key: spellings[key].most_common(1)[0][0] for key in sorted(scores, key=lambda key: -scores[key])}
    chosen = _choose(spelled, shared, names)
    typical = max(range(len(stories)), key=lambda at: (len({*chosen} & {*orders[at]}), -len(orders[at])))
    order = orders[typical]
    chosen.sort(key=lambda key: order.index(key) if key in order else len(order))
    words = [spelled[key] for key in chosen]
    if len(" ".join(words).split()) < FEWEST_WORDS:
        words = _words_of(bare_title(stories[typical].title))[:MOST_WORDS]
    return Wording(" ".join(words), _place(stories), stories[typical].title)


def _choose(ranked: dict[str, str], shared: set[str], names: set[str]) -> list[str]:
    """Platforms want every word in a post, so a fourth is taken only if the outlets agree on it."""
    chosen: list[str] = []
    for key, word in ranked.items():
        if len(chosen) >= USUAL_WORDS + (key in shared):
            break
        too_long = len(" ".join([word, *map(ranked.__getitem__, chosen)]).split()) > MOST_WORDS
        enough_names = key in names and len(names.intersection(chosen)) >= _MOST_NAMES
        if not (too_long or enough_names or any(_repeats(word, ranked[other]) for other in chosen)):
            chosen.append(key)
    return chosen


def _repeats(word: str, other: str) -> bool:
    """Whether the two share a stem, or are a town and its country."""
    places = [mention.place for mention in find_places(f"{word} / {other}")]
    nested = len(places) == 2 and (places[0].contains(places[1]) or places[1].contains(places[0]))
    return nested or not {*tokenize(word)}.isdisjoint(token_string(other, for_query=True).split())


def _weighted_words(story: Story) -> Iterator[tuple[str, float]]:
    title = bare_title(story.title)
    roles = {term.written: term.role for term in find_terms(title, guess_language(title))}
    tagged = [name for name in story.names if name in title]
    names = [text for text, role in roles.items() if role is not Role.BEHAVIOR]
    # A name of several words stays whole, and reads better so.
    units = sorted({*tagged, *names, *(mention.name for mention in find_places(title))}, key=len, reverse=True)
    units = [re.escape(unit) for unit in units if len(unit.split()) <= 2 or find_places(unit)]
    title_case = not re.search(r"\b[a-z]{5}", title)
    edge = "" if _HAS_HAN.search(title) else r"\b"
    parts = re.split(f"{edge}({'|'.join(units)})(?![a-z])", title) if units else [title]
    for position, part in enumerate(parts):
        if position % 2:
            # "US" is lost among the stop words, and so finds nothing.
            yield part, _NAME if len(token_string(part)) > 2 or _HAS_HAN.search(part) else _OTHER
            continue
        for word in _words_of(part):
            if weight := _weight(word, roles.get(word.lower()), story):
                ordinary = word.istitle() and weight < _NAME and (title_case or title.startswith(word))
                yield word.lower() if ordinary and word.lower() not in NOT_NAMES else word, weight


def _words_of(text: str) -> list[str]:
    if _HAS_HAN.search(text):
        # One outlet's 特大暴雨 is another's 暴雨.
        return [
            min(HAPPENINGS.intersection(tokenize(word)), default=word) if _HAS_HAN.match(word) else word
            for word in segment(text)
            if _WORD.match(word)
        ]
    return _WORD.findall(_CONTRACTION.sub("", text))


def _weight(word: str, role: Role | None, story: Story) -> float:
    tokens = tokenize(word)
    if len(word) < 2 or not word[0].isalpha() or FILLER.issuperset(tokens) or CHINESE_FILLER.fullmatch(word):
        return 0
    if HAPPENINGS.intersection(tokens):
        return _HAPPENING
    if _HAS_HAN.search(word):
        return _VERB if role is Role.BEHAVIOR else _NOUN + 0.1 * min(len(word) - 2, 2)
    if any(word in name.split() for name in story.names):
        return _NAME
    tag = look_up(word).tag
    if not tag and word[0].isupper():
        return _NOUN if word.lower() in NOT_NAMES else _NAME
    kind = _VERB if role is Role.BEHAVIOR or tag.startswith("VB") else _NOUN if tag[:2] in ("NN", "") else _OTHER
    return kind * (0.85 + 0.025 * min(len(word), 10))  # longer words are rarer


def _place(stories: Sequence[Story]) -> str:
    """The place with most support, narrowed to a city or region in it that is named nearly as often."""
    votes: dict[Place, float] = defaultdict(float)
    for story in stories:
        for text, weight in ((story.title, 1.0), (story.summary, 0.4)):
            mentions = find_places(text)
            # "in Dublin" says where, while "Dublin says" may not.
            where = {each.place for each in mentions if text[: each.start].endswith((" in ", " near ", " off ", "在"))}
            for place in dict.fromkeys(mention.place for mention in mentions):
                if place in where or text is story.title or not place.depth:  # in a summary, it may be a firm's name
                    votes[place] += weight * (1.5 if place in where else 1)
        for place in dict.fromkeys(place for tag in story.places for place in locate(tag)):
            votes[place] += 0.8
    if not votes:
        return _unlisted_place(stories)
    best = max(votes, key=lambda place: sum(votes[other] for other in votes if place.contains(other)))
    inside = [place for place in votes if best.contains(place) and votes[place] >= votes[best] / 2]
    return max(inside, key=lambda place: (place.depth, votes[place])).label


def _unlisted_place(stories: Sequence[Story]) -> str:
    """A town that no list has, known by how it is written: "in Lowen Falls", 石棠县."""
    terms = (term for story in stories for term in find_terms(story.title, guess_language(story.title)))
    venues = Counter(term.written for term in terms if term.role is Role.VENUE)
    return max(venues, key=venues.__getitem__, default="")[:200]
