"""Cross-validation by query: every query is scored by a ranker that learned nothing from its grades."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from ranking.learning.numeric import best_first
from ranking.relevance.methods.examples import UNGRADED, Example
from ranking.relevance.methods.metrics import MEASURES, Graded
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.search.folding import folded
from ranking.relevance.methods.search.order import SearchOrder
from twitrank.core.translation import gettext

BUCKETS, ROUNDS = 12, 6
FEWEST_QUERIES, FEWEST_GRADES = 3, 30
NOT_SHOWN = -np.inf
_FOLDED_DEPTH = 30  # results; no measure of the top looks further

Fit = Callable[[Sequence[Example]], Ranker]
Split = list[list[int]]  # for each round, the indices of the examples that it tests


def split_by_query(examples: Sequence[Example]) -> Split:
    """The paper's 12 buckets, tested two at a time; with fewer queries, one at a time.

    Queries are dealt by a hash of their codes, so any site with the same queries makes the same split. One that is
    there twice, as in two projects, stays together, or each copy would give away the other's grades.
    """
    places: dict[str, list[int]] = {}
    for index in sorted(range(len(examples)), key=lambda index: hashlib.sha256(examples[index].code.encode()).digest()):
        places.setdefault(examples[index].query.fingerprint, []).append(index)
    dealt = list(places.values())
    if len(dealt) < BUCKETS:
        return dealt
    buckets = [list(chain.from_iterable(dealt[bucket::BUCKETS])) for bucket in range(BUCKETS)]
    return [buckets[2 * turn] + buckets[2 * turn + 1] for turn in range(ROUNDS)]


def count_queries(examples: Sequence[Example]) -> int:
    """Those with the same words and times count once."""
    return len({example.query.fingerprint for example in examples})


def describe_split(queries: int) -> str:
    if queries < BUCKETS:
        return gettext("Each of the {queries} queries was ranked by a model trained on the others.", queries=queries)
    return gettext(
        "The {queries:,} queries were dealt into {buckets} buckets. In each of {rounds} rounds, two buckets"
        " were ranked by a model trained on the other ten.",
        queries=queries,
        buckets=BUCKETS,
        rounds=ROUNDS,
    )


def listed_scores(ranker: Ranker, example: Example) -> np.ndarray:
    """For the order of all a query's candidates, as on the desk and in `export run`."""
    return ranker.scores(example.signals)


def search_scores(ranker: Ranker, example: Example) -> np.ndarray:
    """For the order in which a reader who types the query's words gets its candidates. Some are NOT_SHOWN."""
    scores = np.full(len(example.grades), NOT_SHOWN)
    if example.searched and len(example.searched.rows):
        matches, rows, signals_of = example.searched
        order = SearchOrder(matches, ranker, signals_of).order
        folds = list(islice(folded(matches, order), _FOLDED_DEPTH))
        placed = {index for fold in folds for index in fold}
        shown = [fold[0] for fold in folds] + [index for index in order.tolist() if index not in placed]
        scores[rows[shown]] = -np.arange(len(shown))
    return scores


def held_out_rankers(examples: Sequence[Example], split: Split, fit: Fit) -> Iterator[tuple[int, Ranker]]:
    """Each example's index, with a ranker that learned nothing from it."""
    for tested in split:
        ranker = fit([example for index, example in enumerate(examples) if index not in tested])
        yield from ((index, ranker) for index in tested)


def ranked_grades(example: Example, scores: np.ndarray) -> np.ndarray:
    """The grades of the posts that are shown, in ranked order. Some may be UNGRADED."""
    return example.grades[best_first(scores)[: (scores != NOT_SHOWN).sum()]]


def graded_order(example: Example, ranked: np.ndarray, *, skip_ungraded: bool = True) -> Graded:
    """As zeros, ungraded posts would favour whoever chose the graded ones. So they are skipped, unless asked for."""
    return Graded(ranked[ranked != UNGRADED] if skip_ungraded else ranked.clip(0), example.grades[example.graded])


def ndcg_by_query(examples: Sequence[Example], scores: Sequence[np.ndarray]) -> np.ndarray:
    orders = map(graded_order, examples, map(ranked_grades, examples, scores))
    return np.array(list(map(MEASURES["ndcg10"].of, orders)))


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
    grades, queries = count_grades(examples), count_queries(examples)
    if queries >= FEWEST_QUERIES and grades >= FEWEST_GRADES:
        return None
    return gettext(
        "There are too few grades to measure a ranker. That takes {fewest_grades} grades in {fewest_queries}"
        " or more queries whose posts were not all graded alike; so far there are {grades:,} in {queries:,}.",
        fewest_grades=FEWEST_GRADES,
        fewest_queries=FEWEST_QUERIES,
        grades=grades,
        queries=queries,
    )
