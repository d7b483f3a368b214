"""Stored queries, candidates and grades as the examples that the methods take."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from django.db.models import BooleanField, Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL

from judging.desk.final_grades import candidates_of
from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from judging.queries.models.candidate import COUNTS
from ranking.learning.encoder import load_encoder
from ranking.relevance.live_ranker import candidate_set, signals_with
from ranking.relevance.methods.examples import UNGRADED, Example, Searched
from ranking.relevance.methods.records import CandidatePost, QueryContext
from ranking.relevance.methods.search.matches import ListedPosts, find_matches
from ranking.relevance.methods.signals.candidates import CandidateSet
from ranking.relevance.vectors import compute_vectors
from twitrank.core.progress import Progress
from twitrank.core.sql import among
from twitrank.core.translation import gettext
from twitrank.posts.models import Post
from twitrank.posts.retrieval import search_words


def _column_of(field: str) -> str:
    """A candidate's own counts are those of the moment when it was added."""
    if field == "pk":
        return "post"
    return field if field in COUNTS else f"post__{field}"


_POST_COLUMNS = [_column_of(field) for field in CandidatePost._fields]
_TEXTS_FOR_SPELLINGS = 20_000
SIGNALS_AT_ONCE = 10_000  # candidates; computing their signals takes 6 kB each


class StoredCandidates(NamedTuple):
    """A query's candidates, newest first, without those that their authors deleted."""

    candidates: CandidateSet
    ids: np.ndarray
    grades: np.ndarray
    copy_keys: np.ndarray


def context_of(query: Query) -> QueryContext:
    return QueryContext(query.words, place=query.place, event_time=query.event_time, query_time=query.query_time)


def newest_candidates(query: Query) -> QuerySet[Candidate]:
    return Candidate.objects.filter(query=query, erased=False).order_by("-post")


def candidate_list(query: Query, only: Sequence[int] | None = None) -> StoredCandidates:
    rows = newest_candidates(query)
    if only is not None:
        rows = rows.filter(RawSQL(*among("queries_candidate.id", only), output_field=BooleanField()))
    ids, grades, copy_keys, posts = [], [], [], []
    for key, grade, copy_key, *post in rows.values_list("pk", "grade", "copy_key", *_POST_COLUMNS):
        ids.append(key)
        grades.append(UNGRADED if grade is None else grade)
        copy_keys.append(copy_key)
        posts.append(CandidatePost._make(post))
    return StoredCandidates(candidate_set(context_of(query), posts), *np.array([ids, grades, copy_keys], np.int64))


def graded_queries(project: Project | None = None) -> QuerySet[Query]:
    """Those of one project, or else of all that train the site's ranker."""
    graded = Candidate.objects.filter(query=OuterRef("pk"), erased=False).exclude(grade=None)
    queries = Query.objects.filter(project=project) if project else Query.objects.filter(project__trains_ranker=True)
    return queries.filter(Exists(graded))


def each_example(
    queries: QuerySet[Query], progress: Progress, encoder: str = "", *, searched: bool = False, thinned: bool = False
) -> Iterator[Example]:
    """With an encoder, the examples have semantic signals too, and missing vectors are computed first.

    A `thinned` list keeps all its graded candidates, and only an even sample of very many others.
    """
    if encoder:
        load_encoder(encoder, download=True)
        posts = Candidate.objects.filter(query__in=queries).values("post")
        compute_vectors(Post.objects.filter(pk__in=posts), encoder, progress)
    listed = list(queries.order_by("pk"))
    for done, query in enumerate(listed):
        progress.report(done, len(listed), gettext("Computing signals"))
        candidates, ids, grades, copy_keys = candidate_list(query, _thinned(query) if thinned else None)
        if candidates.size:
            signals, search = signals_with(encoder, candidates), _search(candidates, encoder) if searched else None
            yield Example(query.pk, query.code, candidates.query, signals, grades, ids, copy_keys, search)


def _thinned(query: Query) -> list[int] | None:
    keys = newest_candidates(query).values_list("pk", flat=True)
    ungraded = list(keys.filter(grade=None))
    if len(ungraded) <= SIGNALS_AT_ONCE:
        return None
    return [*keys.exclude(grade=None), *ungraded[:: math.ceil(len(ungraded) / SIGNALS_AT_ONCE)]]


def _search(candidates: CandidateSet, encoder: str) -> Searched:
    """By the query's words alone: a reader types no place and no start."""
    query, row_of = candidates.query, {post.pk: row for row, post in enumerate(candidates.posts)}
    source = ListedPosts(candidates.posts)
    matches = find_matches(search_words(query.words), source, candidates.corpus, query.query_time)
    rows = np.array([row_of[post.pk] for post in matches.candidates.posts], int)
    return Searched(matches, rows, partial(signals_with, encoder))


def graded_texts(examples: Sequence[Example]) -> list[str]:
    """A sample of the graded posts, spread over the queries."""
    graded = candidates_of(example.query_id for example in examples).exclude(grade=None)
    stride = 1 + sum(len(example.graded) for example in examples) // _TEXTS_FOR_SPELLINGS
    return list(graded.order_by("pk").values_list("post__text", flat=True))[::stride]
