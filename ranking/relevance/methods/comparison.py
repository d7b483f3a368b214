"""The cross-validated comparison of a method with newest first, BM25, the published ranker and the ideal order."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ranking.relevance.methods.examples import UNGRADED, Example
from ranking.relevance.methods.metrics import CURVES, MEASURES
from ranking.relevance.methods.rankers import LogisticRanker, fit_ranker
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.records import RELEVANT
from ranking.relevance.methods.significance import confidence_interval, paired_p_value
from ranking.relevance.methods.validation import (
    Split,
    count_grades,
    graded_order,
    held_out_rankers,
    listed_scores,
    ndcg_by_query,
    ranked_grades,
    search_scores,
    thinned,
)
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext, gettext_lazy

_LABELS = {
    "newest": gettext_lazy("Newest first"),
    "bm25": "BM25",
    "published": gettext_lazy("Published"),
    "search": gettext_lazy("This model in search"),
    "ideal": gettext_lazy("Ideal"),
}
_CURVE_DEPTH, _JUDGED_DEPTH = 30, 10
_SHARES_LEARNED_FROM = (1 / 64, 1 / 16, 1 / 4, 1 / 2)
_FEWEST_LEARNED_FROM = 10

Scores = list[list[np.ndarray]]  # by split, then by example
Order = Callable[[Ranker, Example], np.ndarray]

_LISTED: dict[str, Order] = {"model": listed_scores}
_BOTH_ORDERS = _LISTED | {"search": search_scores}


class OutsideRanking(NamedTuple):
    """Another system's order: for each example, the grades of the posts that it returned."""

    label: str
    ranked: list[np.ndarray]


class Comparison:
    """With several splits, a query's figure is its mean over them."""

    def __init__(
        self,
        method: str,
        examples: Sequence[Example],
        splits: Sequence[Split],
        starter: LogisticRanker,
        progress: Progress,
        outside: Sequence[OutsideRanking] = (),
        skip_ungraded: bool = True,
    ) -> None:
        self.method, self.examples, self.splits, self.starter = method, examples, splits, starter
        self._progress, self._skip_ungraded = progress, skip_ungraded
        self.scores: dict[str, Scores] = {
            "newest": [[np.zeros(len(example.grades)) for example in examples]],
            "bm25": [[example.signals.column("bm25") for example in examples]],
            **({} if method == "published" else {"published": self._validate("published")["model"]}),
            **self._validate(method, orders=_BOTH_ORDERS),
            "ideal": [[example.grades for example in examples]],
        }
        runs = {f"run{number}": run for number, run in enumerate(outside, 1)}
        self._labels = (
            _LABELS
            | {"model": gettext("This model ({method})", method=method)}
            | {key: run.label for key, run in runs.items()}
        )
        self._ranked = {
            system: [list(map(ranked_grades, examples, scores)) for scores in by_split]
            for system, by_split in self.scores.items()
        }
        self._ranked |= {key: [run.ranked] for key, run in runs.items()}
        self._ranked["ideal"] = self._ranked.pop("ideal")  # it stands last
        self._measured = {
            system: {key: self._per_query(system, measure.of) for key, measure in MEASURES.items()}
            for system in self._ranked
        }

    @property
    def has_ungraded(self) -> bool:
        return any((ranked == UNGRADED).any() for runs in self._ranked.values() for ranked in runs[0])

    def systems(self) -> list[dict[str, Any]]:
        return [
            {
                "key": system,
                "label": self._labels[system],
                "judged10": self._judged(system, _JUDGED_DEPTH),
                "judged": self._judged(system, None),
                "queries": sum(len(ranked) > 0 for ranked in self._ranked[system][0]),
                "measures": {key: self._figure(system, key) for key in MEASURES},
                "by_rank": {
                    name: self._per_query(system, partial(curve, depth=_CURVE_DEPTH)).mean(axis=0).round(4).tolist()
                    for name, curve in CURVES.items()
                },
            }
            for system in self._ranked
        ]

    def by_query(self) -> list[dict[str, Any]]:
        return [
            {
                "query_id": example.query_id,
                "code": example.code,
                "words": example.query.words,
                "grades": len(example.graded),
                "relevant": int((example.grades >= RELEVANT).sum()),
                **{
                    key: {system: round(float(values[key][index]), 4) for system, values in self._measured.items()}
                    for key in MEASURES
                },
            }
            for index, example in enumerate(self.examples)
        ]

    def learning_curve(self) -> list[dict[str, Any]]:
        """nDCG@10 on whole held-out queries, after learning from ever more of the other queries' grades."""
        rounds = len(self.splits[0])
        trained_on = count_grades(self.examples) * (rounds - 1) / rounds
        points = {}
        if self.method != "published":
            points[0.0] = ndcg_by_query(self.examples, [self.starter.scores(each.signals) for each in self.examples])
        for share in _SHARES_LEARNED_FROM:
            if share * trained_on >= _FEWEST_LEARNED_FROM:
                runs = self._validate(self.method, share)["model"]
                points[share] = np.mean([ndcg_by_query(self.examples, scores) for scores in runs], axis=0)
        points[1] = self._measured["model"]["ndcg10"]
        return [
            {"grades": round(share * trained_on), "ndcg10": float(values.mean()), **_interval(values, 1)}
            for share, values in points.items()
        ]

    def _validate(self, method: str, share: float = 1, orders: Mapping[str, Order] = _LISTED) -> dict[str, Scores]:
        step = gettext("Cross-validating the {method} ranker", method=method) + (
            "" if share == 1 else gettext(" on {share:.0%} of the grades", share=share)
        )
        total = sum(map(len, self.splits))
        rounds = iter(range(total))

        def fit(training: Sequence[Example]) -> Ranker:
            self._progress.report(next(rounds), total, step)
            return fit_ranker(method, thinned(training, share), self.starter)

        scores: dict[str, Scores] = {name: [[np.zeros(0)] * len(self.examples) for _ in self.splits] for name in orders}
        for number, split in enumerate(self.splits):
            for index, ranker in held_out_rankers(self.examples, split, fit):
                for name, order in orders.items():
                    scores[name][number][index] = order(ranker, self.examples[index])
        return scores

    def _per_query(self, system: str, measure: Any) -> np.ndarray:
        graded = partial(graded_order, skip_ungraded=self._skip_ungraded)
        return np.mean([list(map(measure, map(graded, self.examples, run))) for run in self._ranked[system]], axis=0)

    def _judged(self, system: str, depth: int | None) -> float | None:
        """The mean share of the top that has a grade, over the queries that the system answered."""
        shares = [(ranked[:depth] != UNGRADED).mean() for run in self._ranked[system] for ranked in run if len(ranked)]
        return 1.0 if system == "ideal" else float(np.mean(shares)) if shares else None

    def _figure(self, system: str, key: str) -> dict[str, float | None]:
        values = self._measured[system][key]
        return {
            "mean": float(values.mean()),
            **_interval(values, MEASURES[key].most),
            **{
                f"p_{other}": None if other == system else paired_p_value(values, self._measured[other][key])
                for other in self._measured
                if other != "ideal"
            },
        }


def _interval(values: np.ndarray, most: float) -> dict[str, float]:
    low, high = confidence_interval(values)
    return {"low": max(low, 0), "high": min(high, most)}
