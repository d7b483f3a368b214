"""The live ranker's order, with a floor under how much the search words count.

A ranker that gives them little weight, as the published one does, would put any informative post with just one of
the words first. One that has learned to weigh them enough is left as it is.
"""

from collections.abc import Sequence

import numpy as np

from ranking.relevance.live_ranker import rank
from ranking.relevance.methods.explanations import Reason
from ranking.relevance.methods.records import CandidatePost, QueryContext
from ranking.relevance.methods.signals.reasons import GROUP_OF, GROUPS

# In standard deviations of the score, from none of the words to all. Training on open searches gives 6 to 8.
_LEAST_SLOPE = 6
_SAME_COVERAGE = 1e-4  # a smaller spread is rounding
_MATCH = GROUP_OF["coverage"]


def coverage_bonus(scores: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    """What each score lacks for the least slope against the share of the words that its post has."""
    deviation = coverage.astype(float) - coverage.mean(dtype=float)
    if deviation.std() < _SAME_COVERAGE:
        return np.zeros(len(scores))
    slope = deviation @ scores / (deviation @ deviation)
    return max(_LEAST_SLOPE * (scores.std() or 1) - slope, 0) * deviation


class SearchRanking:
    def __init__(self, query: QueryContext, posts: Sequence[CandidatePost]) -> None:
        self._ranking = ranking = rank(query, posts)
        self._bonus = coverage_bonus(ranking.scores, ranking.signals.column("coverage"))
        self.version, self.method = ranking.version, ranking.method
        self.scores = ranking.scores + self._bonus
        self.order = ranking.order[np.argsort(-self.scores[ranking.order], kind="stable")]

    def reasons(self, index: int, most: int = 4) -> list[Reason]:
        reasons = {reason.signal: reason for reason in self._ranking.reasons(index, len(GROUPS))}
        if match := float(self._bonus[index]):
            match += reasons[_MATCH.name].contribution if _MATCH.name in reasons else 0
            reasons[_MATCH.name] = Reason(_MATCH.name, _MATCH.high if match > 0 else _MATCH.low, match)
        return sorted(reasons.values(), key=lambda reason: -abs(reason.contribution))[:most]
