"""The three rankers, by the name of their method."""

from collections.abc import Sequence

from ranking.learning.model_format import Saved
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.rankers.boosted import BoostedRanker
from ranking.relevance.methods.rankers.logistic import LogisticRanker
from ranking.relevance.methods.rankers.published import PublishedRanker

_RANKERS: dict[str, type[PublishedRanker | LogisticRanker | BoostedRanker]] = {
    "published": PublishedRanker,
    "logistic": LogisticRanker,
    "boosted": BoostedRanker,
}
METHODS = tuple(_RANKERS)


def fit_ranker(method: str, examples: Sequence[Example], starter: LogisticRanker) -> Ranker:
    """The published method is as its paper has it, and so takes nothing from the starter."""
    examples = [example for example in examples if len(example.graded)]
    if not examples:
        return starter
    if method == "published":
        return PublishedRanker.fit(examples)
    return (BoostedRanker if method == "boosted" else LogisticRanker).fit(examples, starter)


def logistic_part(ranker: Ranker) -> LogisticRanker | None:
    """The published ranker has none."""
    plain = ranker.plain if isinstance(ranker, BoostedRanker) else ranker
    return plain if isinstance(plain, LogisticRanker) else None


def load_ranker(method: str, saved: Saved) -> Ranker:
    return _RANKERS[method].load(saved)
