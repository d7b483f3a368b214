"""English: verbs by dictionary and neighbours, names by capitals, and places by the gazetteer."""

import re
from collections.abc import Iterator
from functools import lru_cache

from twitrank.text.languages.en.lexicon import NOT_NAMES, Word, look_up
from twitrank.text.languages.rules import Term, TermRole
from twitrank.text.places import find_places, locate
from twitrank.text.tokens import URL

_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|@\w+|n't\b|'[a-z]{1,2}\b|\w+?(?=n't\b)|\w+(?:(?:[-&]|'(?=[A-Z]\w))\w+)*|[^\s#]")
_BARE_LINK = re.compile(r"\b[\w.-]{1,60}\.[a-z]{2,12}/\S*")
_CAMEL_CASE_TAG = re.compile(r"#((?:[A-Z][a-z]+){2,})\b")
_WORD_BREAK_IN_TAG = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SENTENCE_BREAKS = frozenset(".:!?|\"'“‘-–—[(*")
_CLOSED_CLASSES = frozenset(["DT", "IN", "CC", "TO", "PRP", "PRP$", "MD", "WP", "UH", "CD", "RB"])
_BEFORE_A_NOUN = frozenset(["DT", "PRP$", "JJ", "POS"])
_AUXILIARIES = frozenset(["have", "do"])
_LOCATIVES = frozenset(["in", "near", "across", "outside", "off"])
_VENUE_WORDS = frozenset(
    "airport avenue bay beach bridge canal city coast county district falls harbor harbour hill island islands "  # noqa: SIM905
    "lake mount mountains ocean park province river road sea square stadium station street valley".split()
)
_VENUE_OPENINGS = frozenset(["cape", "fort", "lake", "mount", "port"])
_BODY_WORDS = frozenset(
    "agency airlines airways army association bank commission committee congress corp council court department "  # noqa: SIM905
    "group house inc ministry navy office parliament party police senate state union united university".split()
)
_NAME_HEADS = _VENUE_WORDS | _BODY_WORDS
_CONTINENTS = frozenset(
    ["africa", "antarctica", "arctic", "asia", "europe", "latin america", "middle east", "south america", "west africa"]
)
# Ordinary words that, capitalised and alone, are seldom anyone's name.
_GENERIC = frozenset(
    "man woman boy girl child baby teen family father mother police court report study poll fire storm video world "  # noqa: SIM905
    "government official student driver doctor teacher oil gold today news day health state bank press job more "
    "business city north south east west national new big good happy".split()
)
_LONGEST_NAME = 5  # words
_LONGEST_PLACE = 60  # characters


@lru_cache(maxsize=100_000)
def _is_place(name: str) -> bool:
    if len(name) > _LONGEST_PLACE:
        return False
    if name.lower() in _CONTINENTS:
        return True
    word = look_up(name)
    if len(name) > 4 and not word.tag and not word.known_name and name.isalpha() and locate(name):
        return True  # a little-known region, whose name means nothing else
    return any(mention.start == 0 and mention.end >= len(name.rstrip(".")) for mention in find_places(name))


def _capitals_tell(words: list[Word]) -> bool:
    """In Title Case or ALL CAPS, and where there are none at all, capitals do not mark names."""
    ordinary = [word.capitalised for word in words[1:] if word.tag and len(word.lower) > 3]
    return sum(ordinary) <= max(0.7 * len(ordinary), 2)


def _find_names(tokens: list[str], words: list[Word]) -> list[bool]:
    capitals_tell, no_capitals = _capitals_tell(words), not any(word.capitalised for word in words)
    names = [False] * len(tokens)
    for index, word in enumerate(words):
        if not word.capitalised:
            names[index] = no_capitals and not word.tag and word.lower not in NOT_NAMES and word.known_name
        elif word.lower in NOT_NAMES or not word.lower[0].isalpha() or word.lower[-1].isdigit() or len(word.lower) < 2:
            continue
        elif not word.tag:
            names[index] = True
        elif tokens[index].isupper():
            names[index] = capitals_tell and len(word.lower) <= 3 and word.lower in ("us", "un", "who", "la", "eu")
        elif word.tag in _CLOSED_CLASSES:  # "South" is listed as an adverb
            names[index] = word.tag == "RB" and _is_place(" ".join(tokens[index : index + 2]))
        elif capitals_tell and index and tokens[index - 1] not in _SENTENCE_BREAKS:
            names[index] = True
        else:
            names[index] = _opens_a_name(tokens, words, index, capitals_tell) or (
                index > 0 and names[index - 1] and word.lower in _NAME_HEADS
            )
    for index in range(1, len(words) - 1):  # "Bank of England"
        if words[index].lower == "of" and names[index - 1] and words[index - 1].lower in _NAME_HEADS:
            names[index] = names[index + 1]
    return names


def _opens_a_name(tokens: list[str], words: list[Word], index: int, capitals_tell: bool) -> bool:
    """Whether an ordinary word, capitalised where any word would be, is a name all the same."""
    word = words[index]
    if _is_place(tokens[index].partition("-")[0]) or _is_place(" ".join(tokens[index : index + 2])):
        return True
    if index and _is_place(" ".join(tokens[index - 1 : index + 1])):
        return True
    if index + 1 == len(words):
        return False
    following = words[index + 1]
    if following.capitalised:
        if word.known_name:
            is_plausible = capitals_tell or not following.tag
        else:  # "Red Cross", but not "Downtown Dallas"
            is_plausible = capitals_tell and not _is_place(tokens[index + 1])
        return is_plausible and word.tag in ("NN", "JJ") and following.lower not in NOT_NAMES
    # A singular common noun would need an article before it could be a subject: "Trump says", "Apple buys".
    is_subject = word.tag == "NN" and following.tag in ("VBZ", "VBD", "POS")
    return is_subject and word.known_name and word.lower not in _GENERIC


def _named(tokens: list[str], before: str) -> Iterator[Term]:
    """A run of name words, split where a place leads into another name, as in "Texas Ann Lee"."""
    name = " ".join(tokens)
    head = tokens[-1].lower()
    if name.lower() in _GENERIC:
        return
    if "of" in tokens:
        yield Term(TermRole.VENUE if tokens[0].lower() in _VENUE_WORDS else TermRole.ACTOR, name, name.lower())
    elif len(tokens) == 1 and "-" in name and not _is_place(name) and _is_place(name.partition("-")[0]):
        for part in filter(_is_place, name.split("-")):  # "US-led", "Russia-Ukraine"
            yield from _named([part], before)
    elif _is_place(name) or (len(tokens) > 1 and (head in _VENUE_WORDS or tokens[0].lower() in _VENUE_OPENINGS)):
        yield Term(TermRole.VENUE, name, name.lower().replace(".", ""))
    elif len(tokens) > 2 and head not in _BODY_WORDS and _is_place(tokens[0]):
        yield from _named(tokens[:1], before)
        yield from _named(tokens[1:], "")
    elif len(tokens) <= _LONGEST_NAME:
        is_venue = before in _LOCATIVES and head not in _BODY_WORDS and not name.isupper()
        # The last word is the key, so that "Obama" meets "Barack Obama".
        key = name.lower() if is_venue or look_up(tokens[-1]).tag else head
        yield Term(TermRole.VENUE if is_venue else TermRole.ACTOR, name, key.replace(".", ""))


def _is_verb(words: list[Word], names: list[bool], index: int, clause_has_verb: bool) -> bool:
    word = words[index]
    previous = words[index - 1].tag if index else ""
    if word.verb == "be" or word.tag == "MD":
        return False
    if word.verb in _AUXILIARIES:
        return not any(later.tag.startswith("VB") or later.lower == "n't" for later in words[index + 1 : index + 3])
    if word.tag.startswith("VB"):
        return previous not in _BEFORE_A_NOUN and word.lower != "breaking"
    if previous in ("TO", "MD"):
        return word.lower == word.verb
    # Headlines are full of words that are more often nouns: "Senate votes", "police charge man".
    if clause_has_verb or not index or index + 1 == len(words) or words[index + 1].tag.startswith(("VB", "MD")):
        return False
    if word.tag == "NNS":
        return (names[index - 1] or previous == "NN") and words[index + 1].lower != "of"
    return word.tag == "NN" and (previous == "NNS" or words[index - 1].lower == "police")


def find_terms(text: str) -> list[Term]:
    text = URL.sub(" | ", text).replace("’", "'")
    if "/" in text:
        text = _BARE_LINK.sub(" | ", text)
    if "#" in text:
        text = _CAMEL_CASE_TAG.sub(lambda tag: f"# {_WORD_BREAK_IN_TAG.sub(' ', tag[1])} ", text)
    tokens = _TOKEN.findall(text)
    words = list(map(look_up, tokens))
    names = _find_names(tokens, words)
    terms: list[Term] = []
    clause_has_verb, run_start = False, 0
    for index, word in enumerate(words):
        if names[index]:
            if index + 1 == len(words) or not names[index + 1]:
                terms += _named(tokens[run_start : index + 1], words[run_start - 1].lower if run_start else "")
            continue
        run_start = index + 1
        if word.verb:
            if _is_verb(words, names, index, clause_has_verb):
                terms.append(Term(TermRole.BEHAVIOR, word.lower, word.verb))
                clause_has_verb = True
        elif word.lower in ":;.|":
            clause_has_verb = False
        elif word.lower[0] == "@" and len(word.lower) > 1 and not _is_credit(words, index):
            terms.append(Term(TermRole.ACTOR, tokens[index], word.lower[1:]))
    return terms


def _is_credit(words: list[Word], index: int) -> bool:
    """A handle that names the source of the post, or whom it answers, and nobody in it."""
    return index == 0 or words[index - 1].lower in ("rt", "via", "mt", "|")
