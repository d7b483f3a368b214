"""Runs a search: retrieves a capped set, orders it, folds copies, and loads only the posts that are shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from judging.queries.candidates import copy_keys_of
from ranking.relevance.live import POST_FIELDS, QueryContext, Ranking, Reason, rank
from ranking.relevance.search.asking import Search
from twitrank.posts.models import Post
from twitrank.posts.retrieval import retrieve
from twitrank.text.tokens import query_terms

MAX_POSTS = 1000
# Where copies of a few posts fill the set, a wider one is drawn, and only some copies of each are ranked.
_CROWDED_BELOW = 100
_MAX_CROWDED_POSTS = 10_000
_RANKED_COPIES = 10


@dataclass
class Hit:
    post: Post
    copy_count: int
    copies: list[Post]
    missing: list[str]  # typed words that the post lacks
    score: float | None = None
    reasons: list[Reason] = field(default_factory=list)


@dataclass
class Results:
    """Groups of copies, in order. The first key of a group is the post that stands for it."""

    search: Search
    groups: list[list[int]]
    capped: bool  # more posts may match than were looked at
    ranking: Ranking | None = None
    places: dict[int, int] = field(default_factory=dict)  # where `ranking` has each post

    def hits(self, groups: Iterable[list[int]], copies_each: int) -> list[Hit]:
        groups = list(groups)
        wanted = [key for group in groups for key in group[: 1 + copies_each]]
        posts = Post.objects.filter(deleted=False).select_related("account").in_bulk(wanted)
        words = {word: query_terms(word) for word in self.search.text.words.split()}
        searched = set(self.search.text.terms)
        hits = []
        for group in groups:
            if (post := posts.get(group[0])) is None:
                continue  # removed a moment ago
            copies = [posts[key] for key in group[1 : 1 + copies_each] if key in posts]
            lacking = searched - {
                *post.tokens.split(),
                *(token[0] for token in post.tokens.split() if token > "\u3000"),
            }
            missing = [word for word, terms in words.items() if terms and lacking.issuperset(terms)]
            hit = Hit(post, len(group) - 1, copies, missing)
            if self.ranking:
                best = min(
                    (self.places[key] for key in group if key in self.places), key=lambda at: -self.ranking.scores[at]
                )
                hit.score, hit.reasons = float(self.ranking.scores[best]), self.ranking.reasons(best)
            hits.append(hit)
        return hits


def _retrieve(search: Search, closest_only: bool) -> tuple[dict[int, int], bool]:
    """The matching posts, closest first, each with the key that it shares with its copies; and whether that is all."""
    for limit in (MAX_POSTS, _MAX_CROWDED_POSTS):
        keys = retrieve(
            search.text.terms,
            phrases=[phrase.tokens for phrase in search.text.phrases],
            excluded=[phrase.tokens for phrase in search.text.excluded],
            since=search.since,
            until=search.until,
            platform=search.platform,
            language=search.language,
            limit=limit,
            closest_only=closest_only,
        )
        copy_keys = copy_keys_of(keys) if keys else {}
        if len(keys) < limit or len(set(copy_keys.values())) >= _CROWDED_BELOW:
            break
    return {key: copy_keys[key] for key in keys if key in copy_keys}, len(keys) == limit


def _fold(keys: Iterable[int], copy_keys: dict[int, int]) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for key in keys:
        groups.setdefault(copy_keys[key], []).append(key)
    return list(groups.values())


def newest(search: Search) -> Results:
    """Posts that have every word or, if there is none, those that come closest."""
    copy_keys, capped = _retrieve(search, closest_only=True)
    return Results(search, _fold(copy_keys, copy_keys), capped)


def _worth_ranking(copy_keys: dict[int, int]) -> list[int]:
    if len(copy_keys) <= MAX_POSTS:
        return list(copy_keys)
    return [key for group in _fold(copy_keys, copy_keys) for key in group[-_RANKED_COPIES:]][:MAX_POSTS]


def ranked(search: Search) -> Results:
    """A group stands where its best copy does, and shows that copy unless it is a repost of another."""
    copy_keys, capped = _retrieve(search, closest_only=False)
    fields = dict.fromkeys(("pk", "repost_of", *POST_FIELDS))
    posts: Sequence[Any] = list(Post.objects.filter(pk__in=_worth_ranking(copy_keys)).values_list(*fields, named=True))
    if not posts:
        return Results(search, [], capped)
    ranking = rank(QueryContext(search.text.words, query_time=search.until or timezone.now()), posts)
    places = {posts[place].pk: place for place in ranking.order.tolist()}
    groups = _fold(places | dict.fromkeys(copy_keys), copy_keys)
    groups = [group for group in groups if group[0] in places]
    for group in groups:
        group.sort(key=lambda key: key not in places or bool(posts[places[key]].repost_of))
    return Results(search, groups, capped, ranking, places)
