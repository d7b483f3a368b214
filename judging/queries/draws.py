"""Draws a query's candidates from the stored posts, and tops them up as matching posts arrive."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from judging.queries import tasks
from judging.queries.candidates import add_candidates, copy_keys_of
from judging.queries.models import Query
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.queue import RunAgain, enqueue
from twitrank.posts.frequencies import corpus_frequencies
from twitrank.posts.index import Scope
from twitrank.posts.keys import key_range, time_of
from twitrank.posts.models import Batch, Post
from twitrank.posts.retrieval import retrieve
from twitrank.posts.spread import LAST_KEY
from twitrank.text.terms import Terms
from twitrank.text.tokens import is_prefix_term, query_terms

STORED = "Stored posts"  # the source of the candidates that are drawn here
SHARE_OF_TERMS = 0.6  # 2 of 2, 2 of 3, 3 of 4, 3 of 5

_POOL = 2000  # the fewest posts that the index is asked for
_SPANS = 7  # parts of the window that are searched apart, if it has more posts than that
_EXAMPLES = 200
_READ_AT_ONCE = 900
_COMPARED_AT_ONCE = 400
_COPIES_KEPT = 50
_BATCHES_A_TURN = 100
# A fetch adds its own posts as candidates, under its own name, just after it has stored them.
TOP_UP_DELAY = timedelta(seconds=3)


class _IndexedPost(NamedTuple):
    key: int
    tokens: str
    language: str


class _MatchRule:
    """What a query asks of a post."""

    def __init__(self, query: Query) -> None:
        self.terms = query_terms(query.words)
        self.needed = max(1, math.ceil(SHARE_OF_TERMS * len(self.terms)))
        self.language = query.language
        self.lowest, self.highest = key_range(query.event_time, query.ends_at)
        self._prepared = Terms(self.terms)

    def terms_in(self, post: _IndexedPost) -> int:
        """How many of the terms the post has, or 0 if it is no match."""
        if not self.lowest <= post.key <= self.highest or self.language not in ("", post.language):
            return 0
        found = len(self._prepared.found_in(post.tokens))
        return found if found >= self.needed else 0


def draw_candidates(query: Query, more: int | None = None) -> int:
    """Draw up to the query's limit, or `more` beyond what it has. An imported list grows only by `more`."""
    if query.fixed and more is None:
        return 0
    last_batch = newest_batch()
    drawn = query.candidates.filter(source=STORED, leads=True)
    room = query.candidate_limit - drawn.count() if more is None else more
    added = _add_best(query, _posts(_pool(query, room + query.candidates.count())), room) if room > 0 else 0
    Query.objects.filter(pk=query.pk).update(searched_batch=last_batch)
    if newest_batch() > last_batch:
        wake_top_up()
    return added


def draw_for_each(progress: Progress, query_ids: list[int]) -> str:
    added = 0
    for done, query in enumerate(Query.objects.filter(pk__in=query_ids)):
        progress.report(done, len(query_ids), query.words)
        added += draw_candidates(query)
    return gettext("Posts drawn: {added:,}.", added=added)


def fresh_draw(query: Query) -> list[int]:
    """The keys of the posts that the query would draw if it were new."""
    limit = query.candidate_limit
    return _best(query, _posts(_pool(query, limit)), limit, {}) if limit else []


def matches_at_other_times(query: Query) -> list[int]:
    """The keys of a few posts that only the window keeps out, to explain a query without candidates."""
    rule = _MatchRule(Query(words=query.words, language=query.language))
    posts = _posts(retrieve(rule.terms, scope=Scope(language=query.language), limit=_EXAMPLES))
    lowest, highest = key_range(query.event_time, query.ends_at)
    return sorted(post.key for post in posts if rule.terms_in(post) and not lowest <= post.key <= highest)


def wake_top_up() -> None:
    if _growing().exists():
        at = timezone.now() + TOP_UP_DELAY
        enqueue(tasks.top_up, title=gettext_lazy("Add new posts to their queries"), key="top-up", at=at)


def top_up(progress: Progress) -> str:
    """Match newly stored posts against every growing query. Each may take as many again as its first draw could."""
    last_batch = newest_batch()
    behind = _growing().filter(searched_batch__lt=last_batch)
    drawn = Count("candidates", filter=Q(candidates__source=STORED, candidates__leads=True))
    rooms: dict[Query, int] = {query: 2 * query.candidate_limit - query.drawn for query in behind.annotate(drawn=drawn)}
    queries = [query for query, room in rooms.items() if room > 0]
    first = min((query.searched_batch for query in queries), default=last_batch)
    batches = list(Batch.objects.filter(pk__gt=first, pk__lte=last_batch).order_by("pk")[:_BATCHES_A_TURN])
    reached = batches[-1].pk if len(batches) == _BATCHES_A_TURN else last_batch

    rules = {query: _MatchRule(query) for query in queries if query.searched_batch < reached}
    windows = {(rule.lowest, rule.highest) for rule in rules.values()}
    keys = [key for batch in batches for key in batch.fresh_keys if any(low <= key <= high for low, high in windows)]
    matches = _matches(_posts(keys), rules)
    added = sum(_add_best(query, posts, rooms[query]) for query, posts in matches.items())
    Query.objects.filter(pk__in=[query.pk for query in rooms], searched_batch__lt=reached).update(
        searched_batch=reached
    )
    if reached < last_batch:
        raise RunAgain(timezone.now(), gettext("More new posts are waiting."))  # other quick jobs get their turn first
    return gettext("Posts added: {added:,}.", added=added)


def _matches(posts: Iterable[_IndexedPost], rules: dict[Query, _MatchRule]) -> dict[Query, list[_IndexedPost]]:
    """A post is tried only on the queries with which it shares a term, so that hundreds of them cost little."""
    by_term, matches = defaultdict(list), defaultdict(list)
    with_prefixes = set[Query]()  # a prefix is no token, so these are tried on every post
    for query, rule in rules.items():
        for term in rule.terms:
            if is_prefix_term(term):
                with_prefixes.add(query)
            else:
                by_term[term].append(query)
    for post in posts:
        shared_terms = by_term.keys() & post.tokens.split()
        for query in with_prefixes.union(*(by_term[term] for term in shared_terms)):
            if rules[query].terms_in(post):
                matches[query].append(post)
    return matches


def _growing() -> QuerySet[Query]:
    return Query.objects.filter(fixed=False, closed_at=None)


def newest_batch() -> int:
    return Batch.objects.aggregate(last=Max("pk"))["last"] or 0


def _pool(query: Query, candidates: int) -> set[int]:
    terms, size = query_terms(query.words), max(_POOL, 2 * candidates)

    def search(since: datetime | None, until: datetime | None, limit: int) -> list[int]:
        return retrieve(terms, scope=Scope(since, until, language=query.language), limit=limit)

    keys = set(search(query.event_time, query.ends_at, size))
    if len(keys) >= size:
        # Of very many matches, the index gives mostly the newest.
        for since, until in pairwise(_boundaries(query)):
            keys.update(search(since, until, size // 4))
    return keys


def _boundaries(query: Query) -> list[datetime]:
    """Of an event's window, closest in its first hours, which matter most. Else between equal shares of the posts."""
    steps = [step / _SPANS for step in range(_SPANS + 1)]
    if query.event_time and query.ends_at:
        length = min(query.ends_at, timezone.now()) - query.event_time
        return [query.event_time + length * step**2 for step in steps]
    corpus = corpus_frequencies()
    return [time_of(corpus.key_before(LAST_KEY, round(corpus.total * step))) for step in reversed(steps)]


def _posts(keys: Iterable[int]) -> Iterator[_IndexedPost]:
    for chunk in chunks(sorted(keys), _READ_AT_ONCE):
        rows = Post.objects.filter(pk__in=chunk, deleted=False).values_list("pk", "tokens", "language")
        for key, tokens, language in rows:
            yield _IndexedPost(key, tokens, language)


def _add_best(query: Query, posts: Iterable[_IndexedPost], room: int) -> int:
    known = dict(query.candidates.values_list("post", "copy_key"))
    return add_candidates(query, _best(query, posts, room, known), STORED)


def _best(query: Query, posts: Iterable[_IndexedPost], room: int, known: dict[int, int]) -> list[int]:
    """The fullest matches, evenly over time. Copies take no room, since an editor grades them all at once."""
    rule = _MatchRule(query)
    found = {post.key: count for post in posts if post.key not in known and (count := rule.terms_in(post))}
    ranked = sorted(found, key=lambda key: (-found[key], zlib.crc32(str(key).encode())))
    copies, chosen = Counter(known.values()), []
    for keys in chunks(ranked, _COMPARED_AT_ONCE):
        copy_keys = copy_keys_of(keys)
        for key in filter(copy_keys.__contains__, keys):
            copies_so_far = copies[copy_keys[key]]
            needs_room = copies_so_far == 0
            if copies_so_far < _COPIES_KEPT and (room > 0 or not needs_room):
                if needs_room:
                    room -= 1
                copies[copy_keys[key]] += 1
                chosen.append(key)
        if room <= 0:
            break
    return chosen
