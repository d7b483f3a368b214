"""Chinese words by the commoner third of jieba's dictionary, for web processes, which cannot afford jieba itself."""

import math
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

_FEWEST_USES = 10
_LONGEST = 6
_ALL_USES = 60_000_000  # in the corpus that the dictionary counts
_LONGEST_NEW_WORD = 4
# Prepositions, particles, numbers, measure words and the like, by the first letter of their tags.
_GRAMMAR = frozenset("cdefmpqruy")
_ALWAYS_ALONE = frozenset("称致说是有现获遭")


class Entry(NamedTuple):
    uses: int
    tag: str


UNLISTED = Entry(1, "nz")


@cache
def _entries() -> dict[str, Entry]:
    entry = cache(lambda uses, tag: Entry(int(uses), sys.intern(tag)))  # most are shared
    with Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).open(encoding="utf-8") as lines:
        return {word: entry(uses, tag) for word, uses, tag in map(str.split, lines) if int(uses) >= _FEWEST_USES}


def words_in(run: str) -> Iterator[tuple[str, Entry]]:
    """The words of two characters or more in a run of them. A few characters left over are a name or a new word."""
    entries = _entries()
    for is_left_over, words in groupby(_likeliest_words(run), key=_may_be_in_a_new_word):
        if not is_left_over:
            yield from ((word, entries[word]) for word in words if len(word) > 1)
        elif 1 < len(word := "".join(words)) <= _LONGEST_NEW_WORD:
            yield word, UNLISTED


def _may_be_in_a_new_word(word: str) -> bool:
    return len(word) == 1 and word not in _ALWAYS_ALONE and _entries().get(word, UNLISTED).tag[0] not in _GRAMMAR


def _likeliest_words(run: str) -> list[str]:
    entries = _entries()
    best: list[tuple[float, list[str]]] = [(0, [])]  # for each opening of the run
    for end in range(1, len(run) + 1):
        endings = (run[start:end] for start in range(max(end - _LONGEST, 0), end))
        chance, word = max(
            (best[end - len(word)][0] + math.log(entries.get(word, UNLISTED).uses / _ALL_USES), word)
            for word in endings
            if len(word) == 1 or word in entries
        )
        best.append((chance, [*best[end - len(word)][1], word]))
    return best[-1][1]
