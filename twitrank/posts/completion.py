"""How the word or the handle that a reader is typing may go on."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from twitrank.core.sql import placeholders, select
from twitrank.posts import index
from twitrank.posts.vocabulary import SHORTEST_START, commonest_words
from twitrank.text.characters import simplified
from twitrank.text.tokens import UNSPACED, query_terms, stems_of
from twitrank.text.words import lower_words_in

IN_A_HURRY = index.Scope(enough=8)

_POSTS_READ = 60
_ADJACENT = 5  # times as much counts a post in which the word follows the one before it in the search
_ACCOUNTS_READ = 300
_LONGEST_CONTINUATION = 4  # Chinese characters
_GOES_ON_SHARE = 0.6


class Author(NamedTuple):
    handle: str
    name: str
    platform: str


def _texts(keys: Sequence[int]) -> set[str]:
    rows = select(f"SELECT text FROM posts_post WHERE id IN ({placeholders(keys)})", keys) if keys else []
    return {text for (text,) in rows}


def complete_word(start: str, beside: Sequence[str], most: int) -> list[str]:
    """Words that begin so, likeliest first: those that posts use beside these terms, or else the commonest."""
    start = start.lower()
    words = commonest_words(start, 2 * most) if len(start) >= SHORTEST_START else []
    if beside:
        posts: Counter[str] = Counter()
        for text in _texts(index.find(beside, stems_of(words), scope=IN_A_HURRY, limit=_POSTS_READ)):
            pairs = [pair for pair in pairwise(["", *lower_words_in(text)]) if pair[1].startswith(start)]
            posts.update({word: _ADJACENT if before.startswith(beside[-1]) else 1 for before, word in pairs})
        fitting = sorted(posts, key=lambda word: (-posts[word], word))
        words = [word for word, stem in zip(fitting, stems_of(fitting), strict=True) if stem not in beside] or words
    # "flood", "floods" and "flooding" are one search.
    by_stem: dict[str, str] = {}
    for word, stem in zip(words, stems_of(words), strict=True):
        by_stem.setdefault(stem, word)
    return list(by_stem.values())[:most]


def complete_run(run: str, beside: Sequence[str], most: int) -> list[str]:
    """For Chinese, which marks no word's end: a continuation goes on for as long as most of its posts agree."""
    following = re.compile(rf"{re.escape(simplified(run))}([{UNSPACED}]{{1,{_LONGEST_CONTINUATION}}})")
    texts = _texts(index.find([*beside, *query_terms(run)], scope=IN_A_HURRY, limit=_POSTS_READ))
    ends = [end for text in texts for end in set(following.findall(simplified(text)))]
    posts = Counter(end[:length] for end in sorted(ends) for length in range(1, len(end) + 1))
    found = []
    for first in [end for end, _ in posts.most_common() if len(end) == 1][:most]:
        agreed = [end for end in posts if end[0] == first and posts[end] >= max(2, _GOES_ON_SHARE * posts[first])]
        if agreed:
            found.append(run + max(agreed, key=len))
    return found


def complete_handle(start: str, most: int) -> list[Author]:
    """The most followed of the accounts whose handles begin so, if they have a post to find."""
    start = start.lower()
    rows = select(
        "SELECT handle, name, platform FROM (SELECT * FROM posts_account WHERE handle_key >= %s "
        "ORDER BY handle_key LIMIT %s) AS account WHERE substr(handle_key, 1, %s) = %s "
        "AND EXISTS (SELECT 1 FROM posts_post WHERE account_id = account.id AND NOT deleted) "
        "ORDER BY handle_key <> %s, COALESCE(followers, 0) DESC, handle_key LIMIT %s",
        [start, _ACCOUNTS_READ, len(start), start, start, most],
    )
    return [Author(*row) for row in rows]
