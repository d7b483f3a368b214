"""The kinds of happening that a text speaks of, by the words in each language's `happenings.txt`."""

from collections import defaultdict
from functools import cache

import numpy as np

from twitrank.text.likeness import term_number
from twitrank.text.tokens import query_terms
from twitrank.text.word_lists import lines_of

# One happening is often told as both: a storm floods, and a bomb is an attack.
_RELATED = (
    ("storm", "flood"),
    ("volcano", "earthquake"),
    ("shooting", "attack"),
    ("shooting", "explosion"),
    ("explosion", "attack"),
    ("explosion", "fire"),
)
_RELATEDNESS = 0.6


class Kinds:
    def __init__(self) -> None:
        words = defaultdict[str, list[str]](list)
        for line in lines_of("happenings.txt"):
            name, _, listed = line.partition(":")
            words[name] += query_terms(listed)
        names = list(words)
        self._kind_of = {term_number(word): kind for kind, name in enumerate(names) for word in words[name]}
        self.likeness = np.eye(len(names))
        for pair in _RELATED:
            one, other = map(names.index, pair)
            self.likeness[one, other] = self.likeness[other, one] = _RELATEDNESS

    def of_terms(self, terms: np.ndarray) -> np.ndarray:
        """A row for each term number, with 1 in the column of the kind that it tells."""
        table = np.zeros((len(terms), len(self.likeness)))
        telling = np.flatnonzero(np.isin(terms, list(self._kind_of)))
        table[telling, [self._kind_of[term] for term in terms[telling].tolist()]] = 1
        return table

    def differ(self, one: bytes, other: bytes) -> bool:
        """Whether both texts, given as packed terms, tell a kind, and their kinds are not even related."""
        mine = self._told_by(one)
        theirs = self._told_by(other) if mine else []
        return bool(theirs) and not any(self.likeness[a, b] for a in mine for b in theirs)

    def _told_by(self, terms: bytes) -> list[int]:
        return [self._kind_of[term] for term in self._kind_of.keys() & memoryview(terms).cast("i")]


@cache
def kinds() -> Kinds:
    return Kinds()
