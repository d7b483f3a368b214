"""Characters as a database can hold them, and Unicode normalisation in time proportional to the text's length."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ACCENT = re.compile("[\u0300-\u036f]")
# Python puts a run of combining marks in order by insertion sort, which is quadratic, and quick if they are in order.
# Whatever decomposes into marks alone is neither ASCII, a space nor a letter, but for two half-width kana signs.
_MANY_POSSIBLE_MARKS = re.compile(r"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f]){32,}")
_SHORT = 100
_MOST_MARKS = 30  # in a row, as in Unicode's stream-safe text format: no language needs more

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]


def clean_text(text: str) -> str:
    """Drop NULs and halves of emoji, which no database or UTF-8 page can hold."""
    return text if text.isprintable() else _UNSTORABLE.sub("", text)


def normalize(form: Form, text: str) -> str:
    """What `unicodedata.normalize` gives. Use this one for any text that comes from outside."""
    if len(text) > _SHORT and not text.isascii():
        decomposition: Form = "NFKD" if "K" in form else "NFD"
        text = _MANY_POSSIBLE_MARKS.sub(lambda run: _decompose(decomposition, run[0]), text)
    return unicodedata.normalize(form, text)


def without_accents(text: str) -> str:
    """In compatibility decomposition, so that full-width letters become plain ones too."""
    return _ACCENT.sub("", normalize("NFKD", text))


def without_excess_marks(text: str) -> str:
    """For display. A browser freezes while it lays out thousands of combining marks on one letter."""
    return _MANY_POSSIBLE_MARKS.sub(lambda run: _cut_marks(run[0]), text)


def _cut_marks(text: str) -> str:
    # Joiners (Cf) count as marks, since the letter's cluster goes on past them.
    runs = groupby(text, key=lambda character: unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"))
    return "".join("".join(run)[: _MOST_MARKS if are_marks else None] for are_marks, run in runs)


def _decompose(form: Form, text: str) -> str:
    characters = "".join(unicodedata.normalize(form, character) for character in text)
    runs = groupby(characters, key=lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
