"""Whether a newly trained news model is no worse than the live one, in every language that it was trained in."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
from django.db.models import QuerySet

from ranking.learning.model_format import UnreadableModel
from ranking.news.methods.head_to_head import (
    FEWEST_ANSWERS,
    FEWEST_POSTS,
    Contender,
    on_editors_answers,
    on_reserved_posts,
)
from ranking.news.methods.model import Corpus, LanguageModel
from ranking.news.methods.posts import Posts
from ranking.news.methods.reserved import is_reserved, without_reserved
from ranking.news.scorer import Scorer
from ranking.news.training.project_labels import labelled_by
from ranking.news.training.stored_posts import written_in
from ranking.registry.gate import Finding, Measurement, Verdict, rival_name
from ranking.registry.kinds import NEWS
from ranking.registry.models import ModelVersion
from twitrank.core.translation import gettext
from twitrank.posts.models import Post
from twitrank.text.languages import LANGUAGES


class Gate:
    """Make it when training begins, `measure` each language, then ask for the `verdict`."""

    def __init__(self) -> None:
        self.live = ModelVersion.objects.filter(kind=NEWS.key, live=True).first()
        # As they were trained: experts go on to learn from all their later posts, reserved or not.
        self._live_models: dict[str, LanguageModel] = {}
        with suppress(UnreadableModel):  # training is how a damaged model gets replaced
            self._live_models = Scorer(self.live).models
        self._measurements: list[Measurement] = []

    def measure(self, model: LanguageModel, corpus: Corpus, *, spared_reserved: bool) -> None:
        """`corpus` is whole. A model that learned from the reserved posts is judged by a copy that did not."""
        if model.language not in self._live_models:
            return
        report = self.live.report["languages"].get(model.language) if self.live else None
        old = self._incumbent(corpus, report)
        new = Contender(
            model, np.ones(len(corpus.labelled), bool), np.ones(len(corpus.rated), bool), corpus.use_ratings
        )
        results = list(on_editors_answers(new, old, corpus))

        outlets, others = (_unseen(posts, report) for posts in (corpus.outlets, corpus.ordinary))
        if len(outlets) + len(others) >= FEWEST_POSTS:
            if not spared_reserved:
                new.model = LanguageModel.fit(without_reserved(corpus), published=model.detector is None)
            results += on_reserved_posts(new, old, outlets, others)
        rival = rival_name(NEWS.key, self.live.pk if self.live and report else None)
        self._measurements += [
            Measurement(f"{LANGUAGES[model.language]}: {measure}", judged_on, rival, *figures)
            for measure, judged_on, *figures in results
        ]

    def _incumbent(self, corpus: Corpus, report: dict[str, Any] | None) -> Contender:
        """`report` is the live version's on this language, or None where the starter serves it."""
        model, posts = self._live_models[corpus.news.language], written_in(corpus.news.language)
        if report is None:
            return Contender(model, np.zeros(len(corpus.labelled), bool), np.zeros(len(corpus.rated), bool), False)
        in_projects = labelled_by(report["trained_at"], corpus.news.language)
        return Contender(
            model,
            had_marks=_among(
                corpus.labelled, posts.filter(news_label__labelled_at__lte=report["trained_at"]), in_projects
            ),
            had_ratings=_among(
                corpus.rated, posts.filter(importance_ratings__rated_at__lte=report["trained_at"]), in_projects
            ),
            use_ratings=report["importance_from"] == "ratings",
        )

    def verdict(self) -> Verdict:
        live_version = self.live.pk if self.live else None
        if not self._measurements:
            reason = gettext(
                "It could not be compared with {rival_name}: that takes {fewest_answers} marks or ratings, or"
                " {fewest_posts} posts that neither learned from.",
                rival_name=rival_name(NEWS.key, live_version),
                fewest_answers=FEWEST_ANSWERS,
                fewest_posts=FEWEST_POSTS,
            )
            return Verdict(Finding.UNKNOWN, reason, live_version)
        worse = [measurement for measurement in self._measurements if measurement.is_worse]
        finding = Finding.WORSE if worse else Finding.NO_WORSE
        return Verdict(finding, _reason(worse or self._measurements, bool(worse)), live_version, self._measurements)


def _among(posts: Posts, *stored: QuerySet[Post]) -> np.ndarray:
    texts = {text for some in stored for text in some.values_list("text", flat=True)}
    return np.array([text in texts for text in posts.texts], bool)


def _unseen(posts: Posts, report: dict[str, Any] | None) -> Posts:
    """The reserved posts. If the live model learned from those too, only such as were written since."""
    posts = posts[is_reserved(posts)]
    if report is None or report.get("spared_reserved"):
        return posts
    return posts[posts.times > datetime.fromisoformat(report["trained_at"]).timestamp()]


def _reason(measurements: Sequence[Measurement], is_worse: bool) -> str:
    rivals = gettext(" and ").join(dict.fromkeys(str(measurement.rival) for measurement in measurements))
    if not is_worse:
        return gettext("On posts that neither learned from, it did no worse than {rivals}.", rivals=rivals)
    figures = "; ".join(
        gettext("{measure} {new:.3f} against {old:.3f}", measure=each.measure, new=each.new, old=each.old)
        for each in measurements
    )
    return gettext(
        "On posts that neither learned from, it did worse than {rivals}. {figures}.", rivals=rivals, figures=figures
    )
