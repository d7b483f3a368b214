"""Marks a search's words in a post's own text, in whatever form they take there."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from twitrank.text.characters import simplified
from twitrank.text.tokens import DOTTED_LETTERS, UNSPACED, URL, token_string

_LETTER = rf"[^\W_{UNSPACED}][\u0300-\u036f]*"
_WORD = rf"(?:{DOTTED_LETTERS}\.?|#?(?:{_LETTER})+)(?:['’](?:{_LETTER})+)*"
_PIECE = re.compile(rf"{URL.pattern}|(?P<run>[{UNSPACED}]+)|(?P<word>{_WORD})")

Span = tuple[int, int]


class Html(str):
    """Text that is already escaped. Templates recognise it by `__html__`, and leave it as it is."""

    def __html__(self) -> str:
        return self


def _matches(text: str, terms: frozenset[str]) -> Iterator[Span]:
    for piece in _PIECE.finditer(text):
        if piece["word"] and not terms.isdisjoint(token_string(piece["word"]).split()):
            yield piece.end() - len(piece["word"].removeprefix("#")), piece.end()
        elif piece["run"]:
            run = simplified(piece["run"])
            for offset, character in enumerate(run):
                start, bigram = piece.start() + offset, run[offset : offset + 2]
                if bigram in terms:
                    yield start, start + len(bigram)
                elif character in terms:
                    yield start, start + 1


def match_spans(text: str, terms: Iterable[str]) -> list[Span]:
    """Where the search tokens occur, in order. Matches that touch, or lie one space apart, become one."""
    spans: list[Span] = []
    for start, end in _matches(text, frozenset(terms)):
        if spans and text[spans[-1][1] : start] in ("", " "):
            spans[-1] = spans[-1][0], end
        else:
            spans.append((start, end))
    return spans


def highlight(text: str, terms: Iterable[str]) -> Html:
    """The text, escaped, with <mark> around each match of `terms` (tokens, as `query_terms` gives them)."""
    parts, done = [], 0
    for start, end in match_spans(text, terms):
        parts.append(f"{escape(text[done:start])}<mark>{escape(text[start:end])}</mark>")
        done = end
    return Html("".join(parts) + escape(text[done:]))
