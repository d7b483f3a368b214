"""What a language's folder supplies. It also holds `stop_words.txt`, if search is to pass over any words."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from enum import Enum, StrEnum
from typing import NamedTuple

from twitrank.text.languages.signs import Sign


class TermRole(Enum):
    BEHAVIOR = "behavior"
    ACTOR = "actor"
    VENUE = "venue"


class Term(NamedTuple):
    role: TermRole
    written: str  # as the text spells it
    key: str  # the same for every spelling and inflection


class HeadlineParts(NamedTuple):
    title: str
    rest: str


class Parts(NamedTuple):
    who: list[str]
    what: list[str]
    where: list[str]


class Toll(StrEnum):
    """What a report may count. The values are stored."""

    DEAD = "dead"
    INJURED = "injured"
    MISSING = "missing"
    EVACUATED = "evacuated"
    HOMES_DESTROYED = "homes destroyed"
    WITHOUT_POWER = "without power"
    CASES = "cases"


class KeywordWeight:
    """How well each kind of word tells one event from another."""

    NAME = 1.5
    EVENT = 1.35
    NOUN = 1.0
    VERB = 0.8
    OTHER = 0.4


Tagger = Callable[[str], list[Term]]


@dataclass(frozen=True, kw_only=True)
class CueRules:
    """Signs of a report, or of talk, teasers and adverts."""

    names: Sequence[str]
    find: Callable[[str], Sequence[object]]  # for each of `names`, something true if the text has that cue
    short: int  # characters; a post with fewer has the cue "short"
    never_news: Sequence[str] = ()  # of `names`; a post headed as opinion is no news, whatever its subject


@dataclass(frozen=True, kw_only=True)
class TraitRules:
    """Further signs for the starter model. Saved models depend on the order of the cues, but not on these."""

    names: Sequence[str]
    find: Callable[[str], Sequence[object]]  # for each of `names`, something true if the text has that trait
    of_emergencies: Sequence[str] = ()  # of `names`; those that show a post to be about one
    of_facts: Sequence[str] = ()  # of `names` and the cues; those that show it to state a fact
    house_style: re.Pattern[str] | None = None  # marks that outlets use on one platform, and news elsewhere lacks


@dataclass(frozen=True, kw_only=True)
class DetectionRules:
    """How the news detector reads posts. Saved models depend on the first four."""

    ngram_text: Callable[[str], str]  # a lower-case text, as it is cut into n-grams
    character_ngrams: tuple[int, ...]
    word_ngrams: tuple[int, ...]
    lead: Callable[[str], str]  # what a reader sees first, at about the length of a headline
    short_post: int  # characters; an ordinary post with fewer is unlikely to be news
    short_negatives_only: bool  # whether experts learn against those posts alone
    parody: re.Pattern[str]  # in the name or description of an account


@dataclass(frozen=True, kw_only=True)
class HeadlineRules:
    split: Callable[[str], HeadlineParts]  # from a post's plain text
    faults: Callable[[str], float]  # of a title: 0 for a plain statement, 1 or more if an editor would not print it
    find_parts: Callable[[str, Sequence[str], Sequence[str]], Parts]  # from a title, and its post's actors and verbs


@dataclass(frozen=True, kw_only=True)
class ClaimRules:
    """How a lower-case text takes a side."""

    main_point: Callable[[str], str]
    denial: re.Pattern[str]
    outcome: re.Pattern[str]  # the danger is over
    negated: Callable[[str], list[str]]  # the tokens that it negates: "dead" in "he is not dead"


@dataclass(frozen=True, kw_only=True)
class KeywordRules:
    """How a query's words are picked from headlines."""

    bare_title: Callable[[str], str]  # without labels, such as the name of a column
    words: Callable[[str], list[str]]
    word_start: str  # a pattern for where a word may begin
    weigh: Callable[[str, TermRole | None, bool], float]  # a word, its role, and whether a feed tagged it as a name
    # The telling words between two positions of a text, for where no tagger is loaded. Each has its weight, or None if
    # this text does not show whether it is a name.
    untagged_words: Callable[[str, int, int], Iterable[tuple[str, float | None]]]
    shortest_name: int  # characters in its tokens; a shorter name finds too much, or nothing
    place_prepositions: tuple[str, ...]
    always_capitalised: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Language:
    code: str  # ISO 639-1, and the name of its folder
    name: str
    script: re.Pattern[str] | None = None  # a run of letters, unless it is written in Latin ones
    recognises: Callable[[str], bool | None] = lambda text: None  # a quick yes or no for a text in Latin letters
    dictionary: Callable[[], frozenset[str]] = frozenset  # its ordinary words; only the default language needs one
    time_zone: tzinfo = UTC  # of feeds that state none
    zone_hours: Mapping[str, float] = field(default_factory=dict)  # abbreviations to which it gives its own meaning
    tagger: Tagger  # of Behavior, Actor and Venue
    published_tagger: Tagger | None = None  # the paper's, where that is another
    style_words: Mapping[str, str]  # "first_person", "second_person" and "slang", each separated by spaces
    cues: CueRules
    traits: TraitRules
    detection: DetectionRules
    headlines: HeadlineRules
    claims: ClaimRules
    find_figures: Callable[[str], dict[Toll, int]]  # the totals that a lower-case text reports
    find_signs: Callable[[str], set[Sign]]  # of urgency, in a lower-case text
    keywords: KeywordRules

    def count_letters(self, text: str) -> int:
        """Those of its own script."""
        return sum(map(len, self.script.findall(text))) if self.script else 0
