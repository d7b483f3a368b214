"""One method on some projects' grades: the ranker that they give, and the report on it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.conf import settings

from judging.desk.final_grades import has_model_labels
from judging.projects.models import Project
from judging.queries.models import Query
from ranking.relevance.dataset import each_example, graded_queries, graded_texts
from ranking.relevance.methods.comparison import Comparison, OutsideRanking
from ranking.relevance.methods.explanations import group_weights, telling_words
from ranking.relevance.methods.metrics import MEASURES
from ranking.relevance.methods.rankers import METHODS, fit_ranker, logistic_part
from ranking.relevance.methods.rankers.base import Ranker
from ranking.relevance.methods.rankers.boosted import load_lightgbm
from ranking.relevance.methods.records import RELEVANT, TOP_GRADE
from ranking.relevance.methods.validation import (
    BUCKETS,
    Split,
    count_queries,
    describe_split,
    split_by_query,
    why_too_few,
)
from ranking.relevance.starters import current_starter, starter_for
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext, gettext_lazy

_NO_GRADES = gettext_lazy("There are no grades to learn from yet. Grade posts at /judge/, or import a collection.")
_CHOOSE_PROJECTS = gettext_lazy(" Only the projects that are ticked on the Models page train the ranker.")


class Experiment:
    """Grades are read once, here, so those saved meanwhile cannot make the model and its report disagree.

    They are those of `project`, or else of all the projects that train the site's ranker.
    """

    def __init__(
        self, method: str, progress: Progress, project: Project | None = None, *, thinned: bool = False
    ) -> None:
        if method not in METHODS:
            raise UserError(
                gettext(
                    "There is no ranker called {method}. The methods are {methods}.",
                    method=method,
                    methods=", ".join(METHODS),
                )
            )
        self.method, self.progress = method, progress
        self.encoder = settings.ENCODER if method == "boosted" else ""
        if self.encoder:
            load_lightgbm()  # before the slow encoding
        self.graded = list(
            each_example(graded_queries(project), progress, self.encoder, searched=True, thinned=thinned)
        )
        # Only these can tell a good order from a bad one, so only these are measured.
        self.examples = [example for example in self.graded if example.has_varied_grades]
        self.starter = starter_for(example.query for example in self.graded)
        self.too_few = why_too_few(self.examples)
        self.splits: Sequence[Split] = [split_by_query(self.examples)]
        self.protocol = describe_split(count_queries(self.examples))
        self.outside: Sequence[OutsideRanking] = ()
        self.skip_ungraded = True

    @cached_property
    def ranker(self) -> Ranker:
        if not self.graded:
            others = Project.objects.filter(trains_ranker=False, asks=Project.Asks.RELEVANCE).exists()
            raise UserError(_NO_GRADES + (_CHOOSE_PROJECTS if others else ""))
        if not self.examples:
            raise UserError(gettext("No query has posts with different grades yet, so there is no order to learn."))
        self.progress.report(0, None, gettext("Training the {method} ranker", method=self.method))
        return fit_ranker(self.method, self.examples, self.starter.ranker)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(
            self.method,
            self.examples,
            self.splits,
            self.starter.ranker,
            self.progress,
            self.outside,
            self.skip_ungraded,
        )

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
            "by_query": self._by_query() if measured else [],
        }

    def report(self) -> dict[str, Any]:
        return self.figures() | {
            "learning_curve": [] if self.too_few else self.comparison.learning_curve(),
            "weights": group_weights(self.ranker, self.examples),
            "words": self._telling_words(),
            "held_out": None,
        }

    def _by_query(self) -> list[dict[str, Any]]:
        """Where there are several projects, each query names its own, since its id is unique only there."""
        rows = self.comparison.by_query()
        queries = Query.everything.filter(pk__in=[example.query_id for example in self.examples])
        projects = dict(queries.values_list("pk", "project__name"))
        if len(set(projects.values())) < 2:
            return rows
        return [row | {"project": projects.get(row["query_id"], "")} for row in rows]

    def _telling_words(self) -> dict[str, list[tuple[str, float]]]:
        if not (ranker := logistic_part(self.ranker)):
            return {"for": [], "against": []}
        return telling_words(ranker.words, graded_texts(self.examples))

    def _notes(self, model_labelled: bool) -> list[str]:
        measured, alike = not self.too_few, len(self.graded) - len(self.examples)
        lexical = sum(example.signals.semantic is None for example in self.examples)
        some_ungraded = measured and self.comparison.has_ungraded
        notes = {
            gettext("Some grades are model-labelled, so these figures are no evidence of quality."): model_labelled
            and measured,
            gettext("The starter coefficients were set aside, because they were learned from some of these queries."): (
                self.method != "published" and self.starter is not current_starter()
            ),
            gettext(
                "With fewer than {buckets} queries the intervals are wide: more queries help more than more grades.",
                buckets=BUCKETS,
            ): (measured and len(self.examples) < BUCKETS),
            gettext(
                "Ungraded posts are skipped in every order, which flatters one that has few of its posts judged."
            ): (some_ungraded and self.skip_ungraded),
            gettext("Ungraded posts count as grade 0, which harms an order that has few of its posts judged."): (
                some_ungraded and not self.skip_ungraded
            ),
            gettext(
                "Left out, because all their posts have one grade: {alike:,} of {count:,} queries.",
                alike=alike,
                count=len(self.graded),
            ): alike,
            gettext(
                "Ranked without sentence vectors, which need English: {lexical:,} of {count:,} queries.",
                lexical=lexical,
                count=len(self.examples),
            ): (self.encoder and lexical),
        }
        return [note for note, applies in notes.items() if applies]
