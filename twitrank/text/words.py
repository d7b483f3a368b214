"""Words as they are spelled, where tokens are stems: for correcting and completing what a reader types."""

import gzip
import re
from functools import cache
from importlib.metadata import distribution
from string import ascii_lowercase

from twitrank.text.markup import with_hashtags_split
from twitrank.text.tokens import UNSPACED, URL

LETTER = rf"[^\W\d_{UNSPACED}]"
_SHORTEST_WORD, LONGEST_WORD = 3, 30
# How likely each slip is, beside leaving a letter out or swapping two.
LIKELY_SLIP, _EXTRA_LETTER, WRONG_LETTER, TWO_SLIPS = 1.0, 0.3, 0.1, 0.01
_IN_FIRST_LETTER = 0.1

_NO_WORDS = re.compile(rf"{URL.pattern}|@[\w.@-]+|&\w+;")
# Neither the "doesn" of "doesn't", nor a word that a platform cut short.
_WORD = re.compile(rf"(?<![^\W{UNSPACED}]){LETTER}{{{_SHORTEST_WORD},{LONGEST_WORD}}}(?![^\W{UNSPACED}]|['’]t|…)")


def words_in(text: str) -> list[str]:
    """Those of three letters or more, outside links and handles, in scripts that have spaces. #RiverFlood has two."""
    return _WORD.findall(with_hashtags_split(_NO_WORDS.sub(" ", text).replace("#", " #")))


def lower_words_in(text: str) -> list[str]:
    return " ".join(words_in(text)).lower().split()


@cache
def _dictionary() -> frozenset[str]:
    """LemmInflect's list, a word and a comma at the start of each line. Its own table takes ten times as long."""
    path = str(distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz"))
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return frozenset(line.partition(",")[0].lower() for line in file)


def is_in_dictionary(word: str) -> bool:
    return word in _dictionary()


def is_made_of_words(letters: str) -> bool:
    """Whether they spell nothing but dictionary words, as "massshooting" does and "qldfloods" does not."""
    ends = [0]
    for end in range(_SHORTEST_WORD, len(letters) + 1):
        if any(end - start >= _SHORTEST_WORD and is_in_dictionary(letters[start:end]) for start in ends):
            ends.append(end)
    return ends[-1] == len(letters)


def one_slip_away(word: str) -> dict[str, float]:
    """What may have been meant, each with how likely a typist is to make that slip."""
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    slips = [
        (WRONG_LETTER, [left + letter + right[1:] for left, right in cuts[:-1] for letter in ascii_lowercase]),
        (_EXTRA_LETTER, [left + right[1:] for left, right in cuts[:-1]]),
        (LIKELY_SLIP, [left + letter + right for left, right in cuts for letter in ascii_lowercase]),
        (LIKELY_SLIP, [left + right[1] + right[0] + right[2:] for left, right in cuts[:-2]]),
    ]
    return {
        meant: chance if meant[0] == word[0] else chance * _IN_FIRST_LETTER
        for chance, spellings in slips
        for meant in spellings
        if meant != word
    }
