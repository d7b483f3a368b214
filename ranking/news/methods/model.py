"""One language's news model, and the corpus that it is trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ranking.learning.learners.naive_bayes import NaiveBayes
from ranking.learning.model_format import Saved
from ranking.news.methods.detection import Detector
from ranking.news.methods.experts import ExpertClassifier
from ranking.news.methods.importance import FEWEST_VALUES, Importance, PublishedSorter, Sorter, load_sorter
from ranking.news.methods.posts import Posts
from ranking.news.methods.profiles import is_parody
from ranking.news.methods.starter import starter_for
from ranking.news.methods.urgency import Regression, learn_from_ratings, predict_urgency
from twitrank.core.translation import gettext
from twitrank.platforms.records import PostRecord

_TRUST_IN_PARODY = 0.4  # so it is never news unasked, though an editor is asked about its likeliest posts


class Prediction(NamedTuple):
    is_news: bool
    probability: float
    importance: float  # 0 to 1, against the post's own platform: 0.5 is a typical post by an outlet there
    behavior: tuple[str, ...]
    actors: tuple[str, ...]
    venues: tuple[str, ...]
    value: float  # the same prediction in its own units: replies + β × reposts, or a rating
    urgency: float = 0.3  # 0 to 1, by its words alone
    reason: str = ""  # a key of harm.REASONS


@dataclass
class Corpus:
    """Posts that editors labelled are in `labelled` and nowhere else."""

    news: Posts  # by the experts
    pa_scores: dict[str, float]
    below_the_cut: Posts  # by the other candidates
    ordinary: Posts
    parodies: set[str]
    headlines: list[str]
    labelled: Posts
    labels: np.ndarray
    rated: Posts
    use_ratings: bool

    @property
    def outlets(self) -> Posts:
        """The default cleans its labels, so it can also learn from candidates who post more than news."""
        return Posts.join([self.news, self.below_the_cut])

    def valued(self, *, published: bool) -> Posts:
        """The posts that importance is learned from."""
        if self.use_ratings:
            return self.rated
        return (self.news if published else self.outlets).with_values()

    def fit_detector(self, news: Posts, ordinary: Posts, headlines: list[str]) -> tuple[Detector, Posts]:
        starter = starter_for(news.language)
        return Detector.fit(news, ordinary, self.parodies, headlines, starter.detector, starter.with_site)

    def fit_sorter(self, valued: Posts, *, published: bool) -> PublishedSorter | Sorter:
        if published:
            return PublishedSorter.fit(valued)
        others = valued[np.zeros(0, int)] if self.use_ratings else self.ordinary.with_values()
        return Sorter.fit(valued, others, by_platform=not self.use_ratings)


def _fit_detection(
    corpus: Corpus, published: bool, announce: Callable[[str], None]
) -> tuple[ExpertClassifier | None, Detector | None]:
    detector, others = None, corpus.ordinary
    if not published:
        if not corpus.pa_scores:
            return None, Detector.untrained()
        announce(gettext("cleaning labels and training the detector"))
        detector, talk = corpus.fit_detector(corpus.outlets, corpus.ordinary, corpus.headlines)
        others = talk if detector.wording else others
    announce(gettext("training the experts"))
    return ExpertClassifier.fit(corpus.news, corpus.pa_scores, others), detector


@dataclass
class LanguageModel:
    language: str
    experts: ExpertClassifier | None  # None where the site has no outlets to learn from
    detector: Detector | None  # the published method has the experts' vote alone
    sorter: PublishedSorter | Sorter | None  # None while there are no importance values to learn from
    ratings: Regression | None = None  # what editors' ratings add to urgency

    @classmethod
    def untrained(cls, language: str) -> Self:
        """The starter alone."""
        return cls(language, None, Detector.untrained(), None)

    @classmethod
    def fit(cls, corpus: Corpus, *, published: bool, announce: Callable[[str], None] = lambda step: None) -> Self:
        experts, detector = _fit_detection(corpus, published, announce)
        announce(gettext("learning importance"))
        valued = corpus.valued(published=published)
        sorter = corpus.fit_sorter(valued, published=published) if len(valued) >= FEWEST_VALUES else None
        model = cls(corpus.news.language, experts, detector, sorter, learn_from_ratings(corpus.rated))
        return model.taught_by_marks(corpus.labelled, corpus.labels)

    def taught_by_marks(self, labelled: Posts, is_news: np.ndarray) -> Self:
        """In place of the marks that it was trained with. The published method learns from none."""
        if self.detector is None:
            return self
        uncorrected = replace(self.detector, correction=None)
        return replace(self, detector=uncorrected.corrected_by(labelled, is_news, self._vote(labelled)))

    def taught_by_ratings(self, corpus: Corpus) -> Self:
        """By the corpus's ratings, in place of those that it was trained with."""
        sorter = self.sorter
        if corpus.use_ratings:
            sorter = corpus.fit_sorter(corpus.rated, published=not self.detector) if len(corpus.rated) else None
        return replace(self, sorter=sorter, ratings=learn_from_ratings(corpus.rated))

    def _vote(self, posts: Posts) -> np.ndarray:
        return self.experts.vote(posts) if self.experts else np.zeros(len(posts))

    def probabilities(self, posts: Posts) -> np.ndarray:
        vote = self._vote(posts)
        return self.detector.probabilities(posts, vote) if self.detector else (vote + 1) / 2

    def importance(self, posts: Posts) -> Importance:
        if self.sorter:
            return self.sorter.predict(posts)
        if self.detector:
            return starter_for(self.language).importance(posts)
        return Importance(np.zeros(len(posts)), np.full(len(posts), 0.5))

    def predict(self, records: Sequence[PostRecord]) -> list[Prediction]:
        posts = Posts.from_records(self.language, records)
        probabilities, (values, normalised) = self.probabilities(posts), self.importance(posts)
        if self.detector:
            by_parody = [is_parody(record.author_name, record.author_description) for record in records]
            probabilities *= np.where(by_parody, _TRUST_IN_PARODY, 1)
        urgencies, reasons = predict_urgency(posts, self.ratings)
        rows = zip(
            probabilities.tolist(),
            normalised.tolist(),
            posts.bavs(published=not self.detector),
            values.tolist(),
            urgencies.tolist(),
            reasons,
            strict=True,
        )
        return [
            Prediction(probability > 0.5, probability, importance, bav.behavior, bav.actors, bav.venues, *rest)
            for probability, importance, bav, *rest in rows
        ]

    def with_members(self, replacements: Mapping[int, NaiveBayes]) -> Self:
        """The model with other classifiers for the experts at these indices."""
        assert self.experts
        return replace(self, experts=self.experts.with_members(replacements))

    def save(self) -> Saved:
        return {
            "experts": self.experts.save() if self.experts else None,
            "detector": self.detector.save() if self.detector else None,
            "sorter": self.sorter.save() if self.sorter else None,
            "ratings": self.ratings.save() if self.ratings else None,
        }

    @classmethod
    def load(cls, language: str, saved: Saved) -> Self:
        return cls(
            language,
            ExpertClassifier.load(saved["experts"]) if saved["experts"] else None,
            Detector.load(saved["detector"]) if saved["detector"] else None,
            load_sorter(saved["sorter"]) if saved["sorter"] else None,
            Regression.load(saved["ratings"]) if saved.get("ratings") else None,
        )
