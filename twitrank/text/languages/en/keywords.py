"""Which words of an English headline tell one event from another."""

import re
from collections.abc import Iterator

from twitrank.text.languages.en.lexicon import NOT_NAMES, look_up
from twitrank.text.languages.rules import KeywordRules, KeywordWeight, TermRole
from twitrank.text.places import find_places
from twitrank.text.tokens import STOP_WORDS, query_terms, tokenize

# What headlines say about any event.
_FILLER = STOP_WORDS | set(
    tokenize(
        "say said tell ask call warn urge show find found reveal report announce confirm claim make made take took get "
        "got give go come see look keep put set use need want seek face hit hold begin start continue remain become "
        "bring help try think know mean expect plan move turn new news latest live update breaking exclusive video "
        "watch photo picture opinion analysis explainer first last next year month week day hour time today people "
        "man woman men women thing way official source expert big top high low good best bad most many much least "
        "amid despite against before during between across near off down back again still now really almost ahead "
        "may might should must who whose one two three four five six seven eight nine ten dozen hundred thousand "
        "million billion former number part record major key like reason"
    )
)
# Kinds of event: what witnesses will write, where a headline's other nouns are the editor's own.
_EVENTS = frozenset(
    query_terms(
        "earthquake quake tsunami flood storm hurricane typhoon cyclone tornado wildfire fire blaze landslide "
        "avalanche eruption drought heatwave blizzard crash derailment collision collapse explosion blast spill "
        "outage outbreak attack shooting stabbing bombing airstrike hijack kidnapping hostage murder riot violence "
        "clash protest strike coup war invasion ceasefire truce sanctions tariff election referendum impeachment "
        "resign resignation arrest indictment verdict sentenced parole lawsuit ban recall layoffs merger takeover "
        "bankruptcy hack rescue evacuation dies"
    )
)
_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W_]+(?:['’&-][^\W_]+)*")
_NAME_OR_WORD = re.compile(rf"[A-Z][a-z]+ [A-Z][a-z]+\b|{_WORD.pattern}")
_SHORTEST = 3  # "US" is lost among the stop words
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{5}")  # Title Case has none so long
_MID_SENTENCE = re.compile(r"[\w,] $")
_CONTRACTION = re.compile(r"\b\w+n['’]t\b|['’](?:s|ll|re|ve|d|m)\b")
_LABEL = re.compile(r"([A-Z]\w+(?: [A-Z]\w+){0,2} ?|In \w+): ")
_TRAILER = re.compile(r" \| .*| [-–—] (?:video|live|in pictures|podcast|as it happened)\W*$")


def _bare_title(title: str) -> str:
    label = _LABEL.match(title)
    if label and not find_places(label[1]) and all(look_up(word).tag for word in label[1].split()):
        title = title[label.end() :]
    return _TRAILER.sub("", title)


def _words(text: str) -> list[str]:
    return _WORD.findall(_CONTRACTION.sub("", text))


def _weigh(word: str, role: TermRole | None, is_tagged_name: bool) -> float:
    tokens = tokenize(word)
    if _FILLER.issuperset(tokens):
        return 0
    if _EVENTS.intersection(tokens):
        return KeywordWeight.EVENT
    if is_tagged_name:
        return KeywordWeight.NAME
    tag = look_up(word).tag
    if not tag and word[0].isupper():
        return KeywordWeight.NOUN if word.lower() in NOT_NAMES else KeywordWeight.NAME
    rarity = 0.85 + 0.025 * min(len(word), 10)  # longer words are rarer
    if role is TermRole.BEHAVIOR or tag.startswith("VB"):
        return KeywordWeight.VERB * rarity
    return (KeywordWeight.NOUN if not tag or tag.startswith("NN") else KeywordWeight.OTHER) * rarity


def _untagged_words(text: str, start: int, end: int) -> Iterator[tuple[str, float | None]]:
    """A name is known by its capital in the middle of a sentence. Two such words in a row stay together."""
    is_title_case = not _LOWER_CASE_WORD.search(text)
    for match in _NAME_OR_WORD.finditer(text, start, end):
        word = _CONTRACTION.sub("", match[0])
        telling = [part for part in word.split() if _is_telling(part)]
        is_mid_sentence = not is_title_case and bool(_MID_SENTENCE.search(text, 0, match.start()))
        ordinary = [part for part in telling if part.lower() in NOT_NAMES or _EVENTS.intersection(tokenize(part))]
        if " " in word and is_mid_sentence and telling and not ordinary:
            yield word, KeywordWeight.NAME
            continue
        for part in telling:
            if part.lower() in NOT_NAMES:
                yield part, KeywordWeight.OTHER
            elif part in ordinary:
                yield part.lower(), KeywordWeight.EVENT
            elif part.islower():
                yield part, KeywordWeight.VERB if part.endswith(("ed", "ing", "ly")) else KeywordWeight.NOUN
            else:
                yield part, KeywordWeight.NAME if is_mid_sentence else None


def _is_telling(word: str) -> bool:
    return len(word) >= _SHORTEST and word[0].isalpha() and not _FILLER.issuperset(tokenize(word))


RULES = KeywordRules(
    bare_title=_bare_title,
    words=_words,
    word_start=r"\b",
    weigh=_weigh,
    untagged_words=_untagged_words,
    shortest_name=_SHORTEST,
    place_prepositions=(" in ", " near ", " off "),
    always_capitalised=NOT_NAMES,
)
