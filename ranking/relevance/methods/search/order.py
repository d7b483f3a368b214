"""A search's matches in a ranker's order."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ranking.relevance.methods.explanations import Reason, Reasons
from ranking.relevance.methods.rankers import logistic_part
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.search.first_pass import rough_scores
from ranking.relevance.methods.search.matches import Matches
from ranking.relevance.methods.signals import Signals, compute_signals
from ranking.relevance.methods.signals.candidates import CandidateSet

# Among one event's posts the wording decides nearly alone, and the first pass has that.
_SHORTLIST, _SHORTLIST_IF_FOCUSED = 160, 50
_LEFT_OUT = -1

SignalsOf = Callable[[CandidateSet], Signals]


class SearchOrder:
    """`order` has the matches' indices, best first and newest first among equals. `scores` fall along it.

    The ranker orders a shortlist within each tier, and the rest follow as the first pass left them. The published
    ranker has no first pass and knows no tiers: it orders all the matches by its own scores.
    """

    def __init__(self, matches: Matches, ranker: Ranker, signals_of: SignalsOf = compute_signals) -> None:
        candidates, self._ranker = matches.candidates, ranker
        oldness = -np.array([post.pk for post in candidates.posts], np.int64)
        plain = logistic_part(ranker)
        tiers = matches.tiers if plain else np.zeros(candidates.size, int)
        scores, rows = np.zeros(candidates.size), np.arange(candidates.size)
        length = _SHORTLIST_IF_FOCUSED if matches.is_focused else _SHORTLIST
        if plain and candidates.size > length:
            scores = rough_scores(matches, plain)
            candidates, rows = _shortlist(candidates, np.lexsort((oldness, -scores, tiers)), length)
        if plain and matches.is_focused:
            candidates = CandidateSet(replace(candidates.query, is_settled=True), candidates.posts, candidates.corpus)
        self.signals, self._rows = signals_of(candidates), rows
        scores = np.where(rows == _LEFT_OUT, scores, ranker.scores(self.signals)[rows])
        self.order = np.lexsort((oldness, -scores, rows == _LEFT_OUT, tiers))
        self.scores = _falling(scores, self.order)

    def keep_falling(self, shown: list[int]) -> None:
        """Folding moves some posts down, and their scores must follow them. The published ranker's stay its own."""
        if logistic_part(self._ranker):
            self.scores[shown] = np.minimum.accumulate(self.scores[shown])

    def reasons(self, index: int, most: int = 4) -> list[Reason]:
        """What most lifts or lowers a post against the others on the shortlist, largest first."""
        return [] if self._rows[index] == _LEFT_OUT else self._reasons.of(self._rows[index], most)

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self._ranker.explain(self.signals))


def _shortlist(candidates: CandidateSet, order: np.ndarray, length: int) -> tuple[CandidateSet, np.ndarray]:
    """The first post with each of the best wordings, and for every post the row of its wording among those."""
    chosen: dict[str, int] = {}
    for index in order.tolist():
        chosen.setdefault(candidates.posts[index].tokens, index)
        if len(chosen) == length:
            break
    row_of = {tokens: row for row, tokens in enumerate(chosen)}
    rows = np.array([row_of.get(post.tokens, _LEFT_OUT) for post in candidates.posts])
    return candidates.subset(chosen.values()), rows


def _falling(scores: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each tier's scores are moved down to where the one before it ends. The first tier's stay the ranker's own."""
    moved = scores.copy()
    moved[order[1:]] -= np.cumsum(np.diff(scores[order]).clip(0))
    return moved
