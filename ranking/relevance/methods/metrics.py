"""Measures of one query's order."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ranking.relevance.methods.records import RELEVANT
from twitrank.core.translation import gettext_lazy


class Graded(NamedTuple):
    ranked: np.ndarray  # the grades of the posts that were returned, best ranked first
    everything: np.ndarray  # all the query's grades, whether their posts were returned or not


def dcg_by_rank(grades: Graded, depth: int, base: int = 2) -> np.ndarray:
    """Järvelin and Kekäläinen's DCG at ranks 1 to `depth`: no discount before rank `base`, then log_base(rank)."""
    return np.cumsum(_top(grades.ranked, depth) / (np.log(_ranks(depth)) / np.log(base)).clip(1))


def ndcg_by_rank(grades: Graded, depth: int) -> np.ndarray:
    """trec_eval's nDCG: the grade over log2(rank + 1), against the best possible order."""
    discounts, best = np.log2(_ranks(depth) + 1), np.sort(grades.everything)[::-1]
    found, ideal = (np.cumsum(_top(order, depth) / discounts) for order in (grades.ranked, best))
    return found / np.where(ideal > 0, ideal, 1)


def precision_by_rank(grades: Graded, depth: int) -> np.ndarray:
    return np.cumsum(_top(grades.ranked, depth) >= RELEVANT) / _ranks(depth)


def average_precision(grades: Graded) -> float:
    hits = np.flatnonzero(grades.ranked >= RELEVANT) + 1
    return float(np.sum(_ranks(len(hits)) / hits) / max((grades.everything >= RELEVANT).sum(), 1))


def _top(grades: np.ndarray, depth: int) -> np.ndarray:
    return np.r_[grades[:depth], np.zeros(max(depth - len(grades), 0))]


def _ranks(depth: int) -> np.ndarray:
    return np.arange(1, depth + 1)


def _at(by_rank: Callable[[Graded, int], np.ndarray], depth: int | None) -> Callable[[Graded], float]:
    return lambda grades: float(by_rank(grades, depth or len(grades.ranked) or 1)[-1])


class Measure(NamedTuple):
    label: str
    of: Callable[[Graded], float]
    most: float = 1


MEASURES = {
    "ndcg10": Measure("nDCG@10", _at(ndcg_by_rank, 10)),
    "ap": Measure("AP", average_precision),
    "p10": Measure("P@10", _at(precision_by_rank, 10)),
    "p30": Measure("P@30", _at(precision_by_rank, 30)),
    "dcg10": Measure(gettext_lazy("DCG@10 (base 2)"), _at(dcg_by_rank, 10), np.inf),
    "dcg_all": Measure(gettext_lazy("DCG, all (base 10)"), _at(partial(dcg_by_rank, base=10), None), np.inf),
}
CURVES = {"dcg": dcg_by_rank, "ndcg": ndcg_by_rank, "precision": precision_by_rank}
