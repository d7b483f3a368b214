"""Knowing a deleted post's words inside another post, by digests that do not give the words away."""

import hashlib
import re
from collections.abc import Iterator

from twitrank.platforms.registry import platform_for
from twitrank.text.markup import BARE_REPOST_TEXTS, QUOTE_MARKER
from twitrank.text.tokens import URL

_NOT_LETTERS = re.compile(r"[\W_]+")
_LETTER = re.compile(r"[^\W_]")
_NO_COMMENT = {"", *map(str.lower, BARE_REPOST_TEXTS)}
_MOST_MARKERS = 20
# In letters. A repost that names its original by id needs few; one that names only the author needs what a cut leaves.
_OPENING, _QUOTE = 30, 80
_SHORTEST_INSIDE = 8  # fewer could end a comment by chance
_CUT = "…"


def letters(text: str) -> str:
    """What is left of a text in every tool: no links, spacing, punctuation or case."""
    return _NOT_LETTERS.sub("", URL.sub("", text)).lower()


def digest(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest(), signed=True)


def opening_digest(text: str) -> int | None:
    return digest(words[:_OPENING]) if (words := letters(text)) else None


def quote_digest(platform: str, handle: str, text: str) -> int | None:
    words = letters(text)
    return digest(platform, handle.lower(), words[:_QUOTE]) if handle and words else None


def quotes_in(platform: str, text: str) -> Iterator[tuple[int, int]]:
    """For each "RT @name:" or "//@name:", the digest of the post that follows, and where its words begin."""
    for marker in _markers(text):
        if quote := quote_digest(platform, marker[1], text[marker.end() :]):
            yield quote, marker.end()


def start_of_original(platform: str, text: str, opening: int | None) -> int | None:
    """Where a repost's text has its original's words, if it does. `opening` is empty if they were never seen."""
    if opening is not None and (start := _find_opening(text, opening)) is not None:
        return start
    markers = _markers(text)
    if not platform_for(platform).reposts_are_comments:
        return markers[0].end() if markers else 0 if opening is None else None
    # The reposter's comment is followed by the comments of those who passed it on, and at most last the original.
    return markers[-1].end() if markers and opening is None else None


def cut_at(text: str, start: int) -> str:
    """The text without the words from `start` on. Empty if it has none of its own."""
    own = text[:start]
    return own + _CUT if letters(QUOTE_MARKER.sub("", own)) not in _NO_COMMENT else ""


def _markers(text: str) -> list[re.Match[str]]:
    return list(QUOTE_MARKER.finditer(text))[:_MOST_MARKERS] if "@" in text else []


def _find_opening(text: str, opening: int) -> int | None:
    found = list(_LETTER.finditer(URL.sub(lambda link: " " * len(link[0]), text)))
    words = [letter[0] for letter in found]
    for first in range(max(len(words) - _SHORTEST_INSIDE, 0) + bool(words)):
        if digest("".join(words[first : first + _OPENING]).lower()[:_OPENING]) == opening:
            return found[first].start()
    return None
