"""The capped set of posts that a search looks at, and which of them are copies of one another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from judging.queries.candidates import copy_keys_among
from ranking.relevance.methods.records import PostRow
from ranking.search.forms import Search
from twitrank.core.sql import placeholders, select
from twitrank.posts.keys import time_of
from twitrank.posts.retrieval import retrieve

MAX_POSTS = 750
# Where copies of a few posts fill the set, a wider one is drawn, and only the oldest copies of each are ranked.
_CROWDED_BELOW = 100
_MAX_CROWDED_POSTS = 7_500
_RANKED_COPIES = 10

# The key holds the post's time, and is far quicker to turn into one than the column is.
_COLUMNS = [{"pk": "id", "created_at": "id"}.get(name, name) for name in PostRow._fields] + ["platform"]
_TIME = PostRow._fields.index("created_at")


@dataclass
class Matches:
    posts: dict[int, PostRow]  # by key, the closest matches first
    copy_keys: dict[int, int]
    capped: bool  # more posts may match than were looked at

    def folded(self, keys: Iterable[int]) -> list[list[int]]:
        """Groups of copies, each where its first post stands."""
        groups: dict[int, list[int]] = {}
        for key in keys:
            groups.setdefault(self.copy_keys[key], []).append(key)
        return list(groups.values())

    def worth_ranking(self) -> list[PostRow]:
        if len(self.posts) <= MAX_POSTS:
            return list(self.posts.values())
        return [self.posts[key] for group in self.folded(self.posts) for key in group[-_RANKED_COPIES:]][:MAX_POSTS]


def _read(keys: list[int], capped: bool) -> Matches:
    sql = f"SELECT {', '.join(_COLUMNS)} FROM posts_post WHERE id IN ({placeholders(keys)}) AND NOT deleted"
    rows: dict[int, Any] = {row[0]: row for row in select(sql, keys)} if keys else {}
    posts = {
        key: PostRow._make((*row[:_TIME], time_of(key), *row[_TIME + 1 : -1])) for key in keys if (row := rows.get(key))
    }
    compared = [(key, rows[key][-1], post.text, post.link, post.repost_of) for key, post in posts.items()]
    return Matches(posts, copy_keys_among(compared), capped)


def _retrieve(search: Search, terms: list[str], also: list[str], limit: int, closest_only: bool) -> list[int]:
    return retrieve(
        terms,
        phrases=[*(phrase.tokens for phrase in search.text.phrases), *filter(None, [also])],
        excluded=[phrase.tokens for phrase in search.text.excluded],
        since=search.since,
        until=search.until,
        platform=search.platform,
        language=search.language,
        limit=limit,
        closest_only=closest_only,
    )


def _draw(search: Search, limit: int, closest_only: bool) -> Matches:
    terms = search.text.terms
    keys = _retrieve(search, terms, [], limit, closest_only)
    if not (spelling := search.spelling):
        return _read(keys, capped=len(keys) == limit)

    rest = [term for term in terms if term not in spelling.typed.split()]
    others = _retrieve(search, rest, spelling.other.split(), limit if closest_only else limit // 3, closest_only=True)
    both = sorted({*keys, *others}, reverse=True) if closest_only else list(dict.fromkeys(others + keys))
    matches = _read(both[:limit], capped=len(both) >= limit)
    as_typed, posts = set(keys), {}
    for key, post in matches.posts.items():
        tokens = spelling.as_typed(post.text, post.tokens)
        if key in as_typed or tokens != post.tokens:
            posts[key] = post._replace(tokens=tokens)
    complete = {key: post for key, post in posts.items() if closest_only and set(terms) <= set(post.tokens.split())}
    matches.posts = complete or posts
    return matches


def find_matches(search: Search, *, closest_only: bool = False) -> Matches:
    for limit in (MAX_POSTS, _MAX_CROWDED_POSTS):
        matches = _draw(search, limit, closest_only)
        if not matches.capped or len(set(matches.copy_keys.values())) >= _CROWDED_BELOW:
            break
    return matches
