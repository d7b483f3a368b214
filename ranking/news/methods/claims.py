"""What sets apart two posts that share nearly every word: another place, or another day's figures."""

import re
from functools import lru_cache

from twitrank.text.claims import main_point
from twitrank.text.places import Place, find_places

_BULLETIN_HOURS = 12
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


def are_other_events(one: str, other: str, hours_apart: float) -> bool:
    """Whether one form of words is being used for another place, or for a later day's figures."""
    if abs(hours_apart) > _BULLETIN_HOURS:
        first, second = set(_FIGURE.findall(one)), set(_FIGURE.findall(other))
        if first - second and second - first:
            return True
    here = _places(one)
    there = _places(other) if here else ()
    return bool(there) and not any(a.contains(b) or b.contains(a) for a in here for b in there)


@lru_cache(maxsize=8192)
def _places(words: str) -> tuple[Place, ...]:
    return tuple(mention.place for mention in find_places(main_point(words)))
