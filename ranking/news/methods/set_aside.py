"""Recognises the posts that are set aside for testing, in whatever form they come again."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from twitrank.text.markup import before_the_cut, plain_text
from twitrank.text.unicode import normalize

_OPENING, _SHORTEST_CUT = 40, 10  # letters
_QUOTED = re.compile(r"(?://\s?|\bRT )@[\w.@-]{1,300}[:：]?")
_NOT_WORDS = re.compile(r"@[A-Za-z0-9_.]+|[\W_]+")


class SetAside:
    """`text in set_aside` holds for a copy, a repost that is cut short or commented on, and the same headline.

    It is looser than the desk's rule for copies: leaving out a post too many costs nothing, and a leak costs a study.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)
        openings = [opening for text in self._texts for opening in _openings(text)]
        self._all = sorted({letters for letters, _ in openings})
        self._cut = tuple({letters for letters, is_cut in openings if is_cut})

    def with_also(self, texts: Iterable[str]) -> "SetAside":
        return SetAside([*self._texts, *texts])

    def __contains__(self, text: str) -> bool:
        return bool(self._all) and any(self._has(*opening) for opening in _openings(text))

    def _has(self, letters: str, is_cut: bool) -> bool:
        place = bisect_left(self._all, letters)
        nearest = self._all[place] if place < len(self._all) else ""
        return (nearest.startswith(letters) if is_cut else nearest == letters) or letters.startswith(self._cut)


def _openings(text: str) -> list[tuple[str, bool]]:
    """The first letters of the post and of each that it quotes, and whether a cut has left fewer than are compared."""
    found = []
    for part in _QUOTED.split(text):
        if letters := _NOT_WORDS.sub("", normalize("NFKC", plain_text(before_the_cut(part))).casefold())[:_OPENING]:
            found.append((letters, _SHORTEST_CUT <= len(letters) < _OPENING and ("…" in part or "..." in part)))
    return found or [(text, False)]
