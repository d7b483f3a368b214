"""Cross-validation by query: every query is scored by a ranker that learned nothing from its grades."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from ranking.learning.numeric import best_first
from ranking.relevance.methods.examples import UNGRADED, Example
from ranking.relevance.methods.metrics import MEASURES
from ranking.relevance.methods.rankers.base import Ranker

BUCKETS, ROUNDS = 12, 6
FEWEST_QUERIES, FEWEST_GRADES = 3, 30

Fit = Callable[[Sequence[Example]], Ranker]
Split = list[list[int]]  # for each round, the indices of the examples that it tests


def split_by_query(examples: Sequence[Example]) -> Split:
    """The paper's 12 buckets, tested two at a time; with fewer queries, one at a time.

    Queries are dealt by a hash of their codes, so any site with the same queries makes the same split.
    """
    dealt = sorted(range(len(examples)), key=lambda index: hashlib.sha256(examples[index].code.encode()).digest())
    if len(dealt) < BUCKETS:
        return [[index] for index in dealt]
    buckets = [dealt[bucket::BUCKETS] for bucket in range(BUCKETS)]
    return [buckets[2 * turn] + buckets[2 * turn + 1] for turn in range(ROUNDS)]


def describe_split(queries: int) -> str:
    if queries < BUCKETS:
        return f"Each of the {queries} queries was ranked by a model trained on the others."
    return (
        f"The {queries:,} queries were dealt into {BUCKETS} buckets. In each of {ROUNDS} rounds, two buckets were "
        "ranked by a model trained on the other ten."
    )


def out_of_fold(examples: Sequence[Example], split: Split, fit: Fit) -> list[np.ndarray]:
    """Each example's scores."""
    scores: dict[int, np.ndarray] = {}
    for tested in split:
        ranker = fit([example for index, example in enumerate(examples) if index not in tested])
        scores |= {index: ranker.scores(examples[index].signals) for index in tested}
    return [scores[index] for index in range(len(examples))]


def graded_order(example: Example, scores: np.ndarray) -> np.ndarray:
    """The grades in ranked order. Ungraded posts are skipped: as zeros they would favour whoever chose the graded."""
    grades = example.grades[best_first(scores)]
    return grades[grades != UNGRADED]


def ndcg_by_query(examples: Sequence[Example], scores: Sequence[np.ndarray]) -> np.ndarray:
    return np.array([MEASURES["ndcg10"].of(graded_order(*pair)) for pair in zip(examples, scores, strict=True)])


def thinned(examples: Sequence[Example], share: float) -> list[Example]:
    """With a random share of each query's grades. A smaller share is part of every larger one."""
    return [
        example.with_grades_of(np.random.default_rng(list(example.code.encode())).random(len(example.grades)) < share)
        for example in examples
    ]


def count_grades(examples: Sequence[Example]) -> int:
    return sum(len(example.graded) for example in examples)


def why_too_few(examples: Sequence[Example]) -> str | None:
    """Why these examples, all with varied grades, cannot be measured; None if they can."""
    grades = count_grades(examples)
    if len(examples) >= FEWEST_QUERIES and grades >= FEWEST_GRADES:
        return None
    return (
        f"There are too few grades to measure a ranker. That takes {FEWEST_GRADES} grades in {FEWEST_QUERIES} or more "
        f"queries whose posts were not all graded alike; so far there are {grades:,} in {len(examples):,}."
    )
