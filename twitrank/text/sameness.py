"""Whether a post says nothing that another does not. It errs towards no, since a reader is then not shown it."""

import re
from enum import Enum, auto
from functools import cached_property

from twitrank.text.claims import disagree
from twitrank.text.markup import plain_text
from twitrank.text.tokens import STOP_WORDS, token_string

_ALIKE = 2 / 3  # of the shorter post's words
_SHARED = 0.7  # of a post's words
_SHARED_WITH_A_SHORTER = 0.5  # is enough where the other post, a headline say, is nearly all in it
_SHORTEST_HEADLINE = 6
_HANDLE = re.compile(r"@[A-Za-z0-9_]+")
_CUT_WORD = re.compile(r"\b[A-Za-z0-9]{1,30}(?:\.\.\.|…)")
_ASIDES = frozenset(["rt", "mt", "via", "amp"])
_FIGURE = re.compile(
    r"\d+(?:\.\d+)?|[一二两三四五六七八九十百千万]+(?=[人名个例死伤级岁起架辆户])|\b(?:one|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)t(?:een|y)|twenty|forty"
    r"|(?:dozen|hundred|thousand|[mb]illion)s?)\b"
)


class Relation(Enum):
    SAME = auto()
    VARIANT = auto()  # much the same words, but a figure, a changed word or a good deal more of its own
    OTHER = auto()  # other words, or a denial


class Statement:
    def __init__(self, text: str, tokens: str) -> None:
        is_cut = "…" in text or "..." in text
        self._text, self._tokens = text, (token_string(_CUT_WORD.sub(" ", text)) if is_cut else tokens).split()
        self._words = set(self._tokens) - _ASIDES
        if "@" in text:
            self._words.difference_update(token_string(" ".join(_HANDLE.findall(text))).split())

    def relation_to(self, other: "Statement") -> Relation:
        shared, own, others = len(self._words & other._words), len(self._words), len(other._words)
        if not shared:
            return Relation.SAME if self._text and self._text == other._text else Relation.OTHER
        if shared < _ALIKE * min(own, others):
            return Relation.OTHER
        if self._plain == other._plain:
            return Relation.SAME
        if disagree(self._plain, other._plain):
            return Relation.OTHER
        extends = shared >= max(_SHARED * others, _SHARED_WITH_A_SHORTER * own, _SHORTEST_HEADLINE)
        others_figures = iter(other._figures)
        adds_nothing = (
            (shared >= _SHARED * own or extends)
            and all(figure in others_figures for figure in self._figures)  # in the same order
            and not self._replaces_a_word_of(other)
        )
        return Relation.SAME if adds_nothing else Relation.VARIANT

    def _replaces_a_word_of(self, other: "Statement") -> bool:
        """As in "bridge reopened after" and "bridge closed after"."""
        mine, theirs = self._words - other._words - STOP_WORDS, other._words - self._words - STOP_WORDS
        return bool(mine and theirs) and not self._surroundings(mine).isdisjoint(other._surroundings(theirs))

    def _surroundings(self, words: set[str]) -> set[tuple[str, str]]:
        padded = ["", *(token for token in self._tokens if token in self._words), ""]
        return {(padded[at - 1], padded[at + 1]) for at, token in enumerate(padded) if token in words}

    @cached_property
    def _plain(self) -> str:
        return _HANDLE.sub("", plain_text(self._text)).strip()

    @cached_property
    def _figures(self) -> list[str]:
        return _FIGURE.findall(_CUT_WORD.sub(" ", self._plain).lower().replace(",", ""))
