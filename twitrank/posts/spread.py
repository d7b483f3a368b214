"""Chooses among more matches than can be ranked: from the whole span of time, and without a flood of copies."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from twitrank.core.sql import among, select
from twitrank.posts.keys import SERIAL_BITS

Find = Callable[[int, int], list[int]]  # up to so many matches, newest first, with keys up to a highest one

LAST_KEY = 2**63 - 1
_NEWEST = 2000  # matches that are listed without a gap
_LEAPS, _AFTER_A_LEAP = 4, 150
MOST_FOLDED = 100_000  # matches that are read to get past a flood of copies
_PERIOD_BITS = SERIAL_BITS + 14  # four and a half hours


def across_time(find: Find, wanted: int, *, costly: bool = False) -> list[int]:
    """Newest first: every match or, of very many, the newest and then a few after each of ever longer leaps back.

    Fewer are listed where each is `costly`, because its row must be read.
    """
    listed, after_a_leap = (wanted + 1, _AFTER_A_LEAP // 4) if costly else (max(_NEWEST, wanted + 1), _AFTER_A_LEAP)
    keys = find(listed, LAST_KEY)
    if len(keys) < listed:
        return keys
    [(oldest,)] = select("SELECT COALESCE(MIN(id), 0) FROM posts_post")
    for leaps_left in range(_LEAPS, 0, -1):
        covered = max(keys[0] - keys[-1], 1)
        growth = (max(keys[0] - oldest, covered) / covered) ** (1 / (leaps_left + 0.25))
        more = find(after_a_leap, min(keys[0] - int(covered * growth), keys[-1] - 1))
        if not more:  # the leap went past the first match
            more = find(after_a_leap, keys[-1] - 1)
        keys += more
        if len(more) < after_a_leap:
            break
    return keys


def thinned(keys: Sequence[int], wanted: int) -> list[int]:
    """So many of these keys, which are newest first. A period with four times the posts gets twice the places."""
    if len(keys) <= wanted:
        return list(keys)
    array = np.array(keys, np.int64)
    starts = np.flatnonzero(np.diff(array >> _PERIOD_BITS, prepend=-1))
    sizes = np.diff(starts, append=len(array))
    places = np.arange(len(array)) - np.repeat(starts, sizes)
    # Multiples of the golden ratio fall evenly between 0 and 1, however many are taken.
    turns = places * (5**0.5 - 1) / 2 % 1 * np.repeat(np.sqrt(sizes), sizes)
    return array[np.sort(np.argsort(turns, kind="stable")[:wanted])].tolist()


def without_copies(find: Find, *, latest: bool = False) -> Counter[int]:
    """The first or the latest match with each wording, newest first, and how many have that wording."""
    condition, keys = among("id", find(MOST_FOLDED, LAST_KEY))
    sql = f"SELECT {'MAX' if latest else 'MIN'}(id), COUNT(*) FROM posts_post WHERE {condition} GROUP BY tokens"
    return Counter(dict(sorted(select(sql, keys), reverse=True)))


def wordings(keys: Sequence[int]) -> set[str]:
    condition, listed = among("id", keys)
    return {tokens for (tokens,) in select(f"SELECT DISTINCT tokens FROM posts_post WHERE {condition}", listed)}
