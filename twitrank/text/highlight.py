"""A post's own text as HTML: a search's words marked, in whatever form they take there, and its addresses linked."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from twitrank.text.characters import simplified
from twitrank.text.tokens import DOTTED_LETTERS, UNSPACED, URL, token_string

_LETTER = rf"[^\W_{UNSPACED}][\u0300-\u036f]*"
_WORD = rf"(?:{DOTTED_LETTERS}\.?|#?(?:{_LETTER})+)(?:['’](?:{_LETTER})+)*"
_PIECE = re.compile(rf"{URL.pattern}|(?P<run>[{UNSPACED}]+)|(?P<word>{_WORD})")
# The host must be plain, so that neither "bank.example@other.example" nor a backslash can hide where it leads.
_ADDRESS = re.compile(
    r"https?://[a-z0-9][a-z0-9.-]*+(?::\d+)?(?!\w*+(?::\w*+)?@)(?:[/?#][!#-;=?-\[\]_a-z~]*)?|\bpic\.twitter\.com/\w+",
    re.ASCII | re.IGNORECASE,
)
_WHOLE_SHORT_LINK = re.compile(r"https?://t\.co/\w{10}")
_OUTSIDE = 'rel="noreferrer nofollow ugc" target="_blank"'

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
    terms = frozenset(terms)
    for start, end in _matches(text, terms) if terms else ():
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


def with_links(text: str, terms: Iterable[str] = ()) -> Html:
    """As `highlight`, and each web address is a link that shows where it leads."""
    parts, done, terms = [], 0, frozenset(terms)
    for found in _ADDRESS.finditer(text):
        address = _without_closing_signs(found[0])
        if text.startswith(("…", "..."), found.start() + len(address)) and not _WHOLE_SHORT_LINK.fullmatch(address):
            continue  # the platform cut it, so it leads nowhere
        target = address if "://" in address else f"https://{address}"
        parts.append(highlight(text[done : found.start()], terms))
        parts.append(Html(f'<a href="{escape(target)}" {_OUTSIDE}>{escape(address)}</a>'))
        done = found.start() + len(address)
    return Html("".join(parts) + highlight(text[done:], terms))


def _without_closing_signs(address: str) -> str:
    """A bracket belongs to the address only if the address opened it."""
    bare = address.rstrip(".,:;!?')]")
    return f"{bare})" if address.startswith(")", len(bare)) and bare.count("(") > bare.count(")") else bare
