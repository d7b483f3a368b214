"""The capped set of posts that a search looks at, and which of them are copies of one another."""

from collections.abc import Iterable
from dataclasses import dataclass

from judging.queries.candidates import copy_keys_among
from ranking.relevance.methods.records import CandidatePost
from ranking.search.forms import Search
from twitrank.core.sql import placeholders, select
from twitrank.posts.keys import time_of
from twitrank.posts.retrieval import retrieve

MAX_POSTS = 750
# Where copies of a few posts fill the set, a wider one is drawn, and only the oldest copies of each are ranked.
_CROWDED_BELOW = 100
_MAX_CROWDED_POSTS = 7_500
_RANKED_COPIES = 10

_OPTIONAL_COLUMNS = ", ".join(CandidatePost._field_defaults)


@dataclass
class Matches:
    posts: dict[int, CandidatePost]  # by key, the closest matches first
    copy_keys: dict[int, int]
    capped: bool  # more posts may match than were looked at

    def folded(self, keys: Iterable[int]) -> list[list[int]]:
        """Groups of copies, each where its first post stands."""
        groups: dict[int, list[int]] = {}
        for key in keys:
            groups.setdefault(self.copy_keys[key], []).append(key)
        return list(groups.values())

    def worth_ranking(self) -> list[CandidatePost]:
        if len(self.posts) <= MAX_POSTS:
            return list(self.posts.values())
        return [self.posts[key] for group in self.folded(self.posts) for key in group[-_RANKED_COPIES:]][:MAX_POSTS]


def _read(keys: list[int], capped: bool) -> Matches:
    """Plain SQL, since every search reads hundreds of rows. A key turns into a time far sooner than the column does."""
    rows = select(
        f"SELECT id, platform, text, tokens, {_OPTIONAL_COLUMNS} FROM posts_post "
        f"WHERE id IN ({placeholders(keys) or 'NULL'}) AND NOT deleted",
        keys,
    )
    found, platforms = {}, {}
    for key, platform, text, tokens, *optional in rows:
        found[key] = CandidatePost(key, text, tokens, time_of(key), *optional)
        platforms[key] = platform
    posts = {key: found[key] for key in keys if key in found}
    compared = [(key, platforms[key], post.text, post.link, post.repost_of) for key, post in posts.items()]
    return Matches(posts, copy_keys_among(compared), capped)


def _draw(search: Search, limit: int, closest_only: bool) -> Matches:
    keys = retrieve(
        search.text.terms,
        phrases=[phrase.tokens for phrase in search.text.phrases],
        excluded=[phrase.tokens for phrase in search.text.excluded],
        scope=search.scope,
        limit=limit,
        closest_only=closest_only,
    )
    return _read(keys, capped=len(keys) == limit)


def find_matches(search: Search, *, closest_only: bool = False) -> Matches:
    for limit in (MAX_POSTS, _MAX_CROWDED_POSTS):
        matches = _draw(search, limit, closest_only)
        if not matches.capped or len(set(matches.copy_keys.values())) >= _CROWDED_BELOW:
            break
    return matches
