"""Ranking by the live model, or by the starter coefficients until there is one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ranking.learning.encoder import load_encoder
from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion
from ranking.registry.versions import load_live
from ranking.relevance.methods.rankers import load_ranker
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.records import CorpusSample, QueryContext
from ranking.relevance.methods.signals import Signals, compute_signals
from ranking.relevance.methods.signals.candidates import CandidateSet
from ranking.relevance.starters import current_starter
from ranking.relevance.vectors import meaning_of
from twitrank.core.caching import Cache
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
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
        return signals_with(self.encoder, candidates)

    def used_on(self, signals: Signals) -> "UsedModel":
        if not self.encoder or signals.semantic is not None:
            return UsedModel(self.version, self.ranker.method)
        try:
            load_encoder(self.encoder, download=False)
            cause = gettext("needs an English search, and sentence vectors for most of its posts")
        except UserError:
            cause = gettext("cannot load its sentence encoder on this machine")
        return UsedModel(
            self.version,
            "logistic",
            gettext("The boosted ranker {cause}, so its logistic part ranked these.", cause=cause),
        )


class UsedModel(NamedTuple):
    version: int | None
    method: str  # of the ranker that really ran
    note: str = ""  # why that is not the live model's own


def signals_with(encoder: str, candidates: CandidateSet) -> Signals:
    """Without the semantic ones where the encoder cannot run. A boosted model then ranks by its logistic part."""
    signals = compute_signals(candidates)
    if encoder:
        with suppress(UserError):
            keys = [post.pk for post in candidates.posts]
            return signals.with_meaning(meaning_of(candidates.query.words, keys, encoder))
    return signals


def live_model() -> LiveModel:
    return load_live(RANKER.key, LiveModel.of) or LiveModel(*current_starter())


def corpus_sample() -> CorpusSample:
    frequencies = corpus_frequencies()
    size = frequencies.total // frequencies.stride
    return _corpus_samples.get(frequencies, lambda: CorpusSample.of(size, frequencies.sample, frequencies.stride))


def candidate_set(query: QueryContext, posts: Sequence[Any]) -> CandidateSet:
    """`posts` are any objects with the attributes of CandidatePost. They are judged against each other, so pass all."""
    return CandidateSet(query, posts, corpus_sample())
