"""One method on this site's grades: the ranker that they give, and the report on it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.conf import settings

from judging.desk.final_grades import has_model_labels
from ranking.relevance.dataset import each_example, graded_queries, graded_texts
from ranking.relevance.methods.comparison import Comparison
from ranking.relevance.methods.explanations import group_weights, telling_words
from ranking.relevance.methods.metrics import MEASURES
from ranking.relevance.methods.rankers import METHODS, fit_ranker, logistic_part
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.rankers.boosted import load_lightgbm
from ranking.relevance.methods.records import RELEVANT, TOP_GRADE
from ranking.relevance.methods.validation import BUCKETS, Split, describe_split, split_by_query, why_too_few
from ranking.relevance.starters import current_starter, starter_for
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress


class Experiment:
    """Grades are read once, here, so those saved meanwhile cannot make the model and its report disagree."""

    def __init__(self, method: str, progress: Progress) -> None:
        if method not in METHODS:
            raise UserError(f"There is no ranker called {method}. The methods are {', '.join(METHODS)}.")
        self.method, self.progress = method, progress
        self.encoder = settings.ENCODER if method == "boosted" else ""
        if self.encoder:
            load_lightgbm()  # before the slow encoding
        self.graded = list(each_example(graded_queries(), progress, self.encoder, searched=True))
        # Only these can tell a good order from a bad one, so only these are measured.
        self.examples = [example for example in self.graded if example.has_varied_grades]
        self.starter = starter_for(example.query for example in self.graded)
        self.too_few = why_too_few(self.examples)
        self.splits: Sequence[Split] = [split_by_query(self.examples)]
        self.protocol = describe_split(len(self.examples))

    @cached_property
    def ranker(self) -> Ranker:
        if not self.graded:
            raise UserError("There are no grades to learn from yet. Grade posts at /judge/, or import a collection.")
        if not self.examples:
            raise UserError("No query has posts with different grades yet, so there is no order to learn.")
        self.progress.report(0, None, f"Training the {self.method} ranker")
        return fit_ranker(self.method, self.examples, self.starter.ranker)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.method, self.examples, self.splits, self.starter.ranker, self.progress)

    def figures(self) -> dict[str, Any]:
        """The part of the report that cross-validation alone gives."""
        grades = np.concatenate([[], *(example.grades[example.graded] for example in self.graded)]).astype(int)
        model_labelled = has_model_labels(example.query_id for example in self.graded)
        measured = not self.too_few
        return {
            "method": self.method,
            "data": {
                "queries": len(self.graded),
                "grades": len(grades),
                "relevant": int((grades >= RELEVANT).sum()),
                "by_grade": np.bincount(grades, minlength=TOP_GRADE + 1).tolist(),
                "model_labelled": model_labelled,
            },
            "message": self.too_few,
            "notes": self._notes(model_labelled),
            "protocol": self.protocol if measured else "",
            "measures": [{"key": key, "label": measure.label} for key, measure in MEASURES.items() if measured],
            "systems": self.comparison.systems() if measured else [],
            "by_query": self.comparison.by_query() if measured else [],
        }

    def report(self) -> dict[str, Any]:
        return self.figures() | {
            "learning_curve": [] if self.too_few else self.comparison.learning_curve(),
            "weights": group_weights(self.ranker, self.examples),
            "words": self._telling_words(),
            "held_out": None,
        }

    def _telling_words(self) -> dict[str, list[tuple[str, float]]]:
        if not (ranker := logistic_part(self.ranker)):
            return {"for": [], "against": []}
        return telling_words(ranker.words, graded_texts(self.examples))

    def _notes(self, model_labelled: bool) -> list[str]:
        measured, alike = not self.too_few, len(self.graded) - len(self.examples)
        lexical = sum(example.signals.semantic is None for example in self.examples)
        notes = {
            "Some grades are model-labelled, so these figures are no evidence of quality.": model_labelled and measured,
            "The starter coefficients were set aside, because they were learned from some of these queries.": (
                self.method != "published" and self.starter is not current_starter()
            ),
            f"With fewer than {BUCKETS} queries the intervals are wide: more queries help more than more grades.": (
                measured and len(self.examples) < BUCKETS
            ),
            "Ungraded posts are skipped in every order. The share judged says how much of each top ten was graded.": (
                measured and any(len(example.graded) < len(example.grades) for example in self.examples)
            ),
            f"Left out, because all their posts have one grade: {alike:,} of {len(self.graded):,} queries.": alike,
            f"Ranked without sentence vectors, which need English: {lexical:,} of {len(self.examples):,} queries.": (
                self.encoder and lexical
            ),
        }
        return [note for note, applies in notes.items() if applies]
