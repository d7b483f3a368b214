"""The paper's comparisons, beside the default, on posts that a team has labelled. All is plain JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ranking.learning.learners.value_transfer import ValueTransfer
from ranking.news.methods.comparison import published_detections
from ranking.news.methods.harm import REASON_POINTS
from ranking.news.methods.importance import FEWEST_VALUES, PublishedSorter, Sorter
from ranking.news.methods.measures import FEWEST_TO_TEST, compare_detectors, compare_sorters
from ranking.news.methods.model import Corpus, LanguageModel, Prediction
from ranking.news.methods.posts import Posts
from ranking.news.methods.prominence import post_points
from ranking.news.methods.urgency import learn_from_ratings
from twitrank.platforms.records import PostRecord


@dataclass
class LabelComparison:
    """Add each method, then ask for the `results`. No method may have learned from the `records`."""

    language: str
    records: Sequence[PostRecord]
    is_news: np.ndarray
    importance: np.ndarray  # NaN where there is none
    _found: dict[str, np.ndarray] = field(default_factory=dict)
    _sorted: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._posts = replace(Posts.from_records(self.language, self.records), values=self.importance)
        self._rated = np.isfinite(self.importance)
        self._to_sort = self._posts[self._rated]
        self._sorts = len(self._to_sort) >= FEWEST_TO_TEST and bool(np.ptp(self._to_sort.values))

    def add_published(self, corpus: Corpus) -> None:
        model = LanguageModel.fit(corpus if self._sorts else _without_values(corpus), published=True)
        assert model.experts
        self._found |= published_detections(model.experts, self._posts)
        self._sorted["confidence"] = model.experts.vote(self._to_sort)
        if model.sorter:
            self._add_transfers("", model.sorter, corpus.valued(published=True))

    def add_default(self, model: LanguageModel, marks: Posts, ratings: Posts) -> None:
        """`model` has had no labels. It is measured as it is, and again once these have taught it."""
        predictions = model.predict(self.records)
        self._found["default"] = _takes_for_news(predictions)
        self._sorted["default"] = np.array([each.importance for each in predictions])[self._rated]
        self._sorted["priority"] = _points(predictions)[self._rated]
        if len(marks):
            taught = replace(model.taught_by_marks(marks, marks.values > 0), ratings=learn_from_ratings(ratings))
            predictions = taught.predict(self.records)
            self._found["taught"] = _takes_for_news(predictions)
            if taught.ratings:
                self._sorted["priority_taught"] = _points(predictions)[self._rated]
        if self._sorts and len(ratings) >= FEWEST_VALUES:
            sorter = Sorter.fit(ratings, ratings[np.zeros(0, int)], by_platform=False)
            self._sorted["taught"] = sorter.predict(self._to_sort).normalised
            self._add_transfers("_taught", PublishedSorter.fit(ratings), ratings)

    def _add_transfers(self, suffix: str, bav: PublishedSorter | Sorter, valued: Posts) -> None:
        self._sorted[f"bav{suffix}"] = bav.predict(self._to_sort).values
        self._sorted[f"words{suffix}"] = ValueTransfer.fit(valued.words(), valued.values).predict(self._to_sort.words())

    def results(self) -> dict[str, Any]:
        return {
            "detection": compare_detectors(self.is_news, self._found, "default"),
            "sorting": compare_sorters(self._to_sort, self._sorted, "default") if self._sorts else None,
        }


def _without_values(corpus: Corpus) -> Corpus:
    """With nothing to sort, the slow tagging of the experts' posts is spared."""
    return replace(corpus, news=replace(corpus.news, values=np.full(len(corpus.news), np.nan)))


def _takes_for_news(predictions: Sequence[Prediction]) -> np.ndarray:
    return np.array([each.is_news for each in predictions])


def _points(predictions: Sequence[Prediction]) -> np.ndarray:
    """What the news page orders posts by."""
    return post_points(
        *np.array([(each.importance, each.urgency, REASON_POINTS[each.reason]) for each in predictions]).T
    )
