"""One language's news model, and the corpus that it is trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ranking.news.methods.detection import Detector, Lessons, NgramClassifier, Panel
from ranking.news.methods.ensemble import Ensemble, NaiveBayes
from ranking.news.methods.importance import FEWEST_VALUES, AccountWording, Importance, PublishedSorter, Sorter
from ranking.news.methods.levels import Levels
from ranking.news.methods.ngrams import NgramSpace
from ranking.news.methods.packing import pack, unpack
from ranking.news.methods.posts import Posts
from ranking.news.methods.transfer import ValueTransfer
from ranking.news.methods.vectors import Vocabulary
from twitrank.posts.record import PostRecord


class Verdict(NamedTuple):
    is_news: bool
    probability: float
    importance: float  # 0 to 1, against the post's own platform: 0.5 is a typical post by an outlet there
    behavior: tuple[str, ...]
    actors: tuple[str, ...]
    venues: tuple[str, ...]
    value: float  # the same prediction in its own units: replies + β × reposts, or a rating


@dataclass
class Corpus:
    """Posts that editors marked are in `marked` and nowhere else."""

    news: Posts  # by the experts
    pa_scores: dict[str, float]
    below_the_cut: Posts  # by the other candidates
    ordinary: Posts
    parodies: set[str]
    headlines: list[str]
    marked: Posts
    marks: np.ndarray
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

    def fit_sorter(self, valued: Posts, *, published: bool) -> PublishedSorter | Sorter:
        if published:
            return PublishedSorter.fit(valued)
        others = valued[np.zeros(0, int)] if self.use_ratings else self.ordinary.with_values()
        return Sorter.fit(valued, others, by_platform=not self.use_ratings)


@dataclass
class LanguageModel:
    language: str
    panel: Panel
    detector: Detector | None  # the published method has the panel's vote alone
    sorter: PublishedSorter | Sorter | None  # None while there are no importance values to learn from

    @classmethod
    def fit(cls, corpus: Corpus, *, published: bool, announce: Callable[[str], None] = lambda step: None) -> Self:
        announce("training the experts")
        panel, detector = Panel.fit(corpus.news, corpus.pa_scores, corpus.ordinary), None
        if not published:
            announce("cleaning labels and training the detector")
            detector = Detector.fit(corpus.outlets, corpus.ordinary, corpus.parodies, corpus.headlines)
            detector = detector.corrected_by(corpus.marked, corpus.marks, panel.vote(corpus.marked))
        announce("learning importance")
        valued = corpus.valued(published=published)
        sorter = corpus.fit_sorter(valued, published=published) if len(valued) >= FEWEST_VALUES else None
        return cls(corpus.news.language, panel, detector, sorter)

    def verdicts(self, records: Sequence[PostRecord]) -> list[Verdict]:
        posts = Posts.newborn(self.language, records)
        vote = self.panel.vote(posts)
        probabilities = self.detector.probabilities(posts, vote) if self.detector else (vote + 1) / 2
        unknown = Importance(np.zeros(len(posts)), np.full(len(posts), 0.5))
        values, standing = self.sorter.predict(posts) if self.sorter else unknown
        rows = zip(
            probabilities.tolist(),
            standing.tolist(),
            posts.bavs(published=not self.detector),
            values.tolist(),
            strict=True,
        )
        return [
            Verdict(probability > 0.5, probability, importance, bav.behavior, bav.actors, bav.venues, value)
            for probability, importance, bav, value in rows
        ]

    def with_members(self, replacements: Mapping[int, NaiveBayes]) -> Self:
        """The model with other classifiers for the experts at these places."""
        return replace(self, panel=replace(self.panel, ensemble=self.panel.ensemble.with_members(replacements)))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return pack(self, self.language)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], language: str) -> Self:
        detection = Panel, Ensemble, NaiveBayes, Detector, NgramClassifier, Lessons
        sorting = PublishedSorter, Sorter, AccountWording, Levels, ValueTransfer
        return unpack(arrays, language, [cls, Vocabulary, NgramSpace, *detection, *sorting])
