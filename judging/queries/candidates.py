"""The one way in which posts become candidates of a query."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from judging.queries.models.candidate import COUNTS, Candidate
from judging.queries.models.query import Query
from judging.queries.signals import candidates_added
from twitrank.core.sql import chunks, db_time, execute, insert_rows, placeholders, select
from twitrank.posts.models import StoreState
from twitrank.text.copies import fingerprint, is_whole_repost, repeats

_POSTS_A_TRANSACTION = 400
_A_LONG_LIST = 1500
_LONGEST_SOURCE = 100
_SHARED_FIELDS = ("query", "source", "added_at", "review")
_STATE_FIELDS = ("leads", "copies", "needed", "grade")
_FIELDS = (*_SHARED_FIELDS, "post", "priority", "copy_key", *_STATE_FIELDS, "erased", *COUNTS)

# Plain SQL, here and below, because an import may add 100,000 candidates at once.
_POSTS = f"SELECT id, platform, text, link, repost_of, deleted, {', '.join(COUNTS)} FROM posts_post WHERE id IN ({{}})"
_ORIGINALS = "SELECT platform, source_id, text, link FROM posts_post WHERE source_id IN ({}) AND NOT deleted"
_KNOWN = "SELECT post_id FROM queries_candidate WHERE query_id = %s AND post_id IN ({})"
_LEADERS = """
    SELECT id, copy_key, grade FROM queries_candidate
    WHERE query_id = %s AND copy_key IN ({}) AND leads AND (grade IS NOT NULL OR NOT erased)
"""

PostContent = tuple[int, str, str, str, str]  # a post's key, platform, text, link and repost_of


class _StoredPost(NamedTuple):
    content: PostContent
    erased: bool
    counts: Sequence[int | None]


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
            added += _insert(query, _read_posts(keys), source, counts or {})
    if added >= _A_LONG_LIST and connection.vendor == "postgresql":
        # Until its planner learns how long this list is, it sorts all of it for every post that it deals.
        execute("ANALYZE queries_candidate")
    if added:
        transaction.on_commit(lambda: candidates_added.send_robust(Candidate, query_id=query.pk))
    return added


def copy_keys_of(post_keys: Collection[int]) -> dict[int, int]:
    """For each of a few hundred posts, the key that it shares with its copies."""
    return copy_keys_among([post.content for post in _read_posts(post_keys).values()])


def _read_posts(keys: Collection[int]) -> dict[int, _StoredPost]:
    """By key, oldest first."""
    rows = sorted(select(_POSTS.format(placeholders(keys)), list(keys)))
    return {
        key: _StoredPost((key, platform, text, link, repost_of), deleted, counts)
        for key, platform, text, link, repost_of, deleted, *counts in rows
    }


def copy_keys_among(posts: Sequence[PostContent]) -> dict[int, int]:
    """The same for posts that have been read already."""
    reposted = list({repost_of for *_, repost_of in posts if repost_of})
    rows = select(_ORIGINALS.format(placeholders(reposted)), reposted) if reposted else []
    originals = {(platform, source_id): (text, link) for platform, source_id, text, link in rows}
    keys = {}
    for key, platform, text, link, repost_of in posts:
        original_text, original_link = originals.get((platform, repost_of), (None, ""))
        if not text.strip():
            keys[key] = key  # a picture alone has nothing to be compared by
        elif original_text is not None and repeats(text, original_text) and link in ("", original_link):
            keys[key] = fingerprint(original_text, original_link)
        elif repost_of and not is_whole_repost(text):
            # The same comment, or the same first words, on two different posts are two different things.
            keys[key] = fingerprint(text, f"{link} {repost_of}")
        else:
            keys[key] = fingerprint(text, link)
    return keys


def _insert(
    query: Query, posts: dict[int, _StoredPost], source: str, counts: Mapping[int, Sequence[int | None]]
) -> int:
    if not posts:
        return 0
    copy_keys = copy_keys_among([post.content for post in posts.values()])
    query.lock()
    for (known,) in select(_KNOWN.format(placeholders(posts)), [query.pk, *posts]):
        del copy_keys[known]
    if not copy_keys:
        return 0
    gained = Counter(copy_keys.values())
    covering_grades = {}
    for leader, copy_key, grade in select(_LEADERS.format(placeholders(gained)), [query.pk, *gained]):
        Candidate.objects.filter(pk=leader).update(copies=F("copies") + gained[copy_key])
        covering_grades[copy_key] = grade

    shared = (query.pk, source[:_LONGEST_SOURCE], db_time(timezone.now()), Candidate.Review.NONE.value)
    rows = []
    for key, copy_key in copy_keys.items():
        post = posts[key]
        leads, copies, needed = copy_key not in covering_grades, 0, 0
        if leads:
            copies = gained[copy_key] - 1
            needed = 0 if post.erased else query.opinions_wanted(copy_key)
            covering_grades[copy_key] = None
        state = (leads, copies, needed, covering_grades[copy_key])
        counts_then = counts.get(key) or post.counts
        rows.append((*shared, key, query.starting_priority(copy_key), copy_key, *state, post.erased, *counts_then))
    insert_rows(Candidate, _FIELDS, rows)
    return len(rows)
