"""The one way in which posts become candidates of a query."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from judging.queries.models.candidate import COUNTS, Candidate
from judging.queries.models.query import Query
from judging.queries.signals import candidates_added
from twitrank.core.sql import chunks, db_time, execute, insert_rows, placeholders, select
from twitrank.posts.models import Post, StoreState
from twitrank.text.copies import fingerprint, is_whole_repost, repeats

_POSTS_A_TRANSACTION = 400
_A_LONG_LIST = 1500
_FIELDS = (
    "query",
    "source",
    "added_at",
    "review",
    "post",
    "priority",
    "copy_key",
    "leads",
    "copies",
    "needed",
    "grade",
)


def add_candidates(
    query: Query,
    post_keys: Iterable[int],
    source: str = "",
    counts: Mapping[int, Sequence[int | None]] | None = None,
) -> int:
    """Add the posts that the query does not have yet, and say how many that was.

    Each keeps its counts as they are now, or as `counts` gives them by post key, in the order of `COUNTS`.
    A caller that holds a query's lock must have taken `StoreState.lock()` first.
    """
    added = 0
    # Oldest first, so that an original leads its reposts.
    for keys in chunks(sorted(set(post_keys)), _POSTS_A_TRANSACTION):
        with transaction.atomic():
            StoreState.lock()  # so that no post is removed, erased or moved between reading it and the commit
            posts = _read_posts(keys)
            copy_keys = copy_keys_among(posts)
            details = {post[0]: (post[5], *((counts or {}).get(post[0]) or post[6:])) for post in posts}
            added += _insert(query, copy_keys, details, source) if posts else 0
    if added >= _A_LONG_LIST and connection.vendor == "postgresql":
        # Until its planner learns how long this list is, it sorts all of it for every post that it deals.
        execute("ANALYZE queries_candidate")
    if added:
        transaction.on_commit(lambda: candidates_added.send_robust(Candidate, query_id=query.pk))
    return added


def copy_keys_of(post_keys: Collection[int]) -> dict[int, int]:
    """For each of a few hundred posts, the key that it shares with its copies."""
    return copy_keys_among(_read_posts(post_keys))


def _read_posts(keys: Collection[int]) -> list[tuple[Any, ...]]:
    columns = ", ".join(("id", "platform", "text", "link", "repost_of", "deleted", *COUNTS))
    return select(f"SELECT {columns} FROM posts_post WHERE id IN ({placeholders(keys)}) ORDER BY id", list(keys))


def copy_keys_among(posts: Sequence[Sequence[Any]]) -> dict[int, int]:
    """The same for rows that start with a post's key, platform, text, link and repost_of."""
    reposted = Post.objects.filter(source_id__in={post[4] for post in posts if post[4]}, deleted=False)
    originals = {row[:2]: row[2:] for row in reposted.values_list("platform", "source_id", "text", "link")}
    keys = {}
    for key, platform, text, link, repost_of, *_ in posts:
        original = originals.get((platform, repost_of))
        if not text.strip():
            keys[key] = key  # a picture alone has nothing to be compared by
        elif original and repeats(text, original[0]) and link in ("", original[1]):
            keys[key] = fingerprint(*original)
        elif repost_of and not is_whole_repost(text):
            # The same comment, or the same first words, on two different posts are two different things.
            keys[key] = fingerprint(text, f"{link} {repost_of}")
        else:
            keys[key] = fingerprint(text, link)
    return keys


def _insert(query: Query, copy_keys: dict[int, int], details: Mapping[int, tuple[Any, ...]], source: str) -> int:
    query.lock()
    among = "FROM queries_candidate WHERE query_id = %s AND"
    for (known,) in select(f"SELECT post_id {among} post_id IN ({placeholders(copy_keys)})", [query.pk, *copy_keys]):
        del copy_keys[known]
    if not copy_keys:
        return 0
    gained = Counter(copy_keys.values())
    leaders = f"copy_key IN ({placeholders(gained)}) AND leads AND (grade IS NOT NULL OR NOT erased)"
    covering_grades = {}
    for leader, copy_key, grade in select(f"SELECT id, copy_key, grade {among} {leaders}", [query.pk, *gained]):
        Candidate.objects.filter(pk=leader).update(copies=F("copies") + gained[copy_key])
        covering_grades[copy_key] = grade

    shared = (query.pk, source[:100], db_time(timezone.now()), Candidate.Review.NONE.value)
    rows = []
    for key, copy_key in copy_keys.items():
        if copy_key in covering_grades:
            standing = (False, 0, 0, covering_grades[copy_key])
        else:
            erased = details[key][0]
            standing = (True, gained[copy_key] - 1, 0 if erased else query.opinions_wanted(copy_key), None)
            covering_grades[copy_key] = None
        rows.append((*shared, key, query.starting_priority(copy_key), copy_key, *standing, *details[key]))
    insert_rows(Candidate, (*_FIELDS, "erased", *COUNTS), rows)
    return len(rows)
