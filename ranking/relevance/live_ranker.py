"""Ranking by the live model, or by the starter coefficients until there is one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.registry.versions import load_live
from ranking.relevance.methods.explanations import Reason, Reasons
from ranking.relevance.methods.rankers import load_ranker
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.records import CorpusSample, QueryContext
from ranking.relevance.methods.signals import Signals, compute_signals
from ranking.relevance.methods.signals.candidates import CandidateSet
from ranking.relevance.starters import current_starter
from ranking.relevance.vectors import meaning_of
from twitrank.core.caching import Cache
from twitrank.core.errors import UserError
from twitrank.posts.frequencies import corpus_frequencies

_corpus_samples: Cache[CorpusSample] = Cache()


@dataclass(frozen=True)
class LiveModel:
    ranker: Ranker
    seen: frozenset[str]  # the fingerprints of the queries that it learned from, through its starter too
    version: int | None = None  # None for the starter
    query_ids: frozenset[int] = frozenset()  # its own queries by key, which holds after their words are edited
    encoder: str = ""

    @classmethod
    def of(cls, version: ModelVersion) -> "LiveModel":
        parameters = version.parameters
        ranker = load_ranker(version.method, version.read_model()["ranker"])
        seen, query_ids = frozenset(parameters["seen"]), frozenset(parameters["query_ids"])
        return cls(ranker, seen, version.pk, query_ids, parameters["encoder"])

    def has_seen(self, query_id: int, query: QueryContext) -> bool:
        return query_id in self.query_ids or query.fingerprint in self.seen

    def signals(self, candidates: CandidateSet) -> Signals:
        signals = compute_signals(candidates)
        if self.encoder:
            # On a machine without the encoder, a boosted model ranks by its logistic part.
            with suppress(UserError):
                keys = [post.pk for post in candidates.posts]
                return signals.with_meaning(meaning_of(candidates.query.words, keys, self.encoder))
        return signals


def live_model() -> LiveModel:
    return load_live(RANKER.key, LiveModel.of) or LiveModel(*current_starter())


def candidate_set(query: QueryContext, posts: Sequence[Any]) -> CandidateSet:
    frequencies = corpus_frequencies()
    sample = _corpus_samples.get(
        frequencies, lambda: CorpusSample.of(frequencies.total // frequencies.stride, frequencies.sample)
    )
    return CandidateSet(query, posts, sample)


class Ranking:
    """`scores` are in the order of the posts. `order` has their indices, best first and newest first among equals."""

    def __init__(self, model: LiveModel, candidates: CandidateSet) -> None:
        self.version, self.method, self._ranker = model.version, model.ranker.method, model.ranker
        self.scores = np.zeros(0)
        if candidates.size:
            self.signals = model.signals(candidates)
            self.scores = model.ranker.scores(self.signals)
        self.order = np.lexsort((-np.array([post.pk for post in candidates.posts], np.int64), -self.scores))

    def reasons(self, index: int, most: int = 4) -> list[Reason]:
        """What most lifts or lowers a post against the average of the others, largest first."""
        return self._reasons.of(index, most)

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self._ranker.explain(self.signals))


def rank(query: QueryContext, posts: Sequence[Any]) -> Ranking:
    """`posts` are any objects with the attributes of CandidatePost. They are judged against each other, so pass all."""
    return Ranking(live_model(), candidate_set(query, posts))
