"""Lets "U.S." find "US", and the reverse. The index holds one as two tokens and the other as one."""

import re
from typing import NamedTuple

from twitrank.text.syntax import SearchText
from twitrank.text.tokens import token_string

# A list, since looking for any capitals letter by letter would read every post that has "a" and "I".
_WRITTEN_BOTH_WAYS = frozenset({"US", "USA", "UK", "UN", "EU", "UAE", "DC", "NY", "NYC"})


class Spelling(NamedTuple):
    typed: str  # both as tokens, joined by spaces
    other: str
    written: re.Pattern[str]  # the other spelling in a post's text, where capitals tell "US" from "us"

    def as_typed(self, text: str, tokens: str) -> str:
        """A post's tokens, had it spelled the name as the search does."""
        if not self.written.search(text):
            return tokens
        return f" {tokens} ".replace(f" {self.other} ", f" {self.typed} ").strip()


def other_spelling(text: SearchText) -> Spelling | None:
    """For the first such name that was typed. What stands in quotation marks is meant as it is spelled."""
    quoted = {word for phrase in text.phrases for word in phrase.text.split()}
    for word in text.words.split():
        letters = word.strip("#(),:;!?").replace(".", "").upper()
        if letters in _WRITTEN_BOTH_WAYS and word not in quoted:
            other = letters if "." in word.rstrip(".") else ".".join(letters)
            written = re.compile(rf"\b{re.escape(other)}\b", re.ASCII | (re.IGNORECASE if "." in other else 0))
            return Spelling(token_string(word), token_string(other), written)
    return None
