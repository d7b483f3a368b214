"""Where an English sentence can end early and still be whole.

It reads two short lists of words and no dictionary, since pages call it.
"""

import re
from functools import lru_cache
from pathlib import Path

from twitrank.text.languages.en.lexicon import listed_tag

LONGEST_HEADLINE = 20  # words
_FEWEST_KEPT = 5
_LONGEST_SUBJECT = 3

_WORD = re.compile(r"\w[\w'’-]*")
_VERBS = frozenset(Path(__file__).with_name("verbs.txt").read_text("utf-8").partition("\n")[2].split())
_AUXILIARIES = frozenset(["is", "are", "was", "were", "has", "have", "had", "be", "been"])
# Headlines leave out "is" before these.
_STATES = re.compile(
    r"\b(?:dead|missing|down|underway|under \w+|on (?:fire|lockdown)|in (?:effect|progress|custody))\b"
)
_BEFORE_A_NOUN = frozenset(["DT", "PRP$", "JJ", "IN"])
_SMALL_TAGS = frozenset(["DT", "IN", "CC", "TO", "PRP$", "MD", "WP"])
_PARTICLES = frozenset(["up", "out", "off", "over"])
_COMPARED = frozenset(["high", "low", "far", "much", "many", "soon", "long", "early"])  # "as high as"
_UNFINISHED = re.compile(
    r"he|she|they|visit|click|least|more|most|not|very|even|such|&|new|san|los|(?:north|south|east|west)ern|central|downtown|\S+['’]s"
)

_DAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
# What a sentence can lose without changing what it says, in the order in which it is dropped.
_ASIDES = [
    re.compile(r" \([^()]*\)| [—–] [^—–]+ [—–](?= )"),
    re.compile(rf"(?<=[a-z,]) (?:(?:early|late) )?on {_DAY}(?: (?:morning|afternoon|evening|night))?(?![’'])"),
    re.compile(r"^(?:After|As|Amid|Despite|During|With|On|At|In|For|Following|While|When|Since) [^,]+, (?!and |or )"),
    re.compile(r"^((?:\S+ ){0,6}?[^\s,]+), (?:the|an?|who|which|whose|one of|once|\d+)\b[^,]*,(?= [a-z])"),
]
_ATTRIBUTION = re.compile(
    r", (?:[\w.'’-]+ ){1,4}(?:said|says?|reports?|reported|announced|confirmed|writes|argues)\.?$"
)
# Where a sentence may stop, best first.
_CLAUSE_STOPS = [
    re.compile(
        r"[;:] | [-–—]+ |,? (?=(?:after|amid|because|while|despite|following|according to) )"
        r"|, (?=(?:as|and|with|which|who|where|when|[a-z]{3,}ing) )"
    ),
    re.compile(
        r",? (?=(?:as(?! well| of| many| much)|when|where|before|during|due to|which|including|since|but|although) )"
    ),
]
_PHRASE_STOP = re.compile(
    r"(?<!\bup)(?<!\bdue)(?<![Cc]lose)(?<!prior)"  # each is one with the "to" that follows it
    r",? (?=(?:in|near|across|at|on|over|with|for|from|by|through|who|that|against|into|to|and \w+ed) )|, "
)
_AWAITS_A_STATEMENT = re.compile(r"\b(?:said|says?|told|tells|announced|warn(?:s|ed)?|between)\b(.*)")
_SUBORDINATE_CLAUSE = re.compile(
    r"^(?:As|After|If|When|While) [^,]*|\b(?:who|that|which) (?:ha(?:s|ve|d) )?(?:been )?\S+"
)


def first_verb(text: str) -> re.Match[str] | None:
    """By a rough rule, which takes some nouns for verbs."""
    before = ""
    for word in _WORD.finditer(text):
        lower = word[0].lower()
        if before and (lower in _AUXILIARIES or (_is_verb(lower) and listed_tag(before) not in _BEFORE_A_NOUN)):
            return word
        before = lower
    return None


def has_verb(text: str) -> bool:
    return bool(first_verb(text) or _STATES.search(text.lower()))


def awaits_more(text: str) -> bool:
    """Whether the last word cannot end a sentence: "floods in", "storm batters"."""
    start, _, last = text.rstrip().lower().rpartition(" ")
    if last in _AUXILIARIES or _UNFINISHED.fullmatch(last) or (start.endswith(" as") and last in _COMPARED):
        return True
    if last.endswith("s") and _is_verb(last):
        return 0 < _length(start) <= _LONGEST_SUBJECT and not has_verb(start)
    return listed_tag(last) in _SMALL_TAGS and last not in _PARTICLES


def shortened(sentence: str) -> str:
    """Within the length of a headline. It keeps who says so."""
    if _length(sentence) <= LONGEST_HEADLINE:
        return sentence
    attribution = found[0] if (found := _ATTRIBUTION.search(sentence)) else ""
    sentence, room = sentence.removesuffix(attribution), LONGEST_HEADLINE - _length(attribution[1:])
    for aside in _ASIDES:
        shorter = aside.sub(lambda match: match[1] if match.lastindex else "", sentence)
        if _length(sentence) > room and _is_statement(shorter):
            sentence = shorter
    return (sentence if _length(sentence) <= room else _stopped(sentence, room)) + attribution


def whole_part(cut: str) -> str:
    """Of a sentence that was cut short."""
    return _stopped(f"{cut} ", LONGEST_HEADLINE)


def _stopped(sentence: str, room: int) -> str:
    words = sentence.split()[:room]
    reach = len(" ".join(words))
    for stops in [*_CLAUSE_STOPS, _PHRASE_STOP]:
        for end in reversed([stop.start() for stop in stops.finditer(sentence) if stop.start() <= reach]):
            opening = sentence[:end]
            leads_on = stops is _PHRASE_STOP and _ends_in_a_verb(opening)  # "tried", "plans"
            if _is_statement(opening) and not awaits_more(opening) and not leads_on:
                return opening
    while len(words) > 1 and awaits_more(" ".join(words)):
        words.pop()
    return " ".join(words).rstrip(",;:") + "…"  # nothing whole fits, and the reader should know


def _is_statement(text: str) -> bool:
    if (reported := _AWAITS_A_STATEMENT.search(text)) and not has_verb(reported[0]):
        return False
    return _length(text) >= _FEWEST_KEPT and has_verb(_SUBORDINATE_CLAUSE.sub("", text))


def _ends_in_a_verb(text: str) -> bool:
    return text.endswith(("ed", "ing")) or listed_tag(text.rpartition(" ")[2].removesuffix("s")) == "VB"


@lru_cache(maxsize=20_000)
def _is_verb(word: str) -> bool:
    stems = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    return word[2:].endswith("ed") or any(stem in _VERBS or listed_tag(stem) in ("VB", "MD") for stem in stems)


def _length(text: str) -> int:
    return len(text.split())
