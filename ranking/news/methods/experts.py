"""The paper's detector: a Naive Bayes for each expert, and their vote."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from operator import add
from typing import Self

import numpy as np
from scipy import sparse

from ranking.learning.features.matrices import load_matrix, save_matrix
from ranking.learning.features.vocabulary import Vocabulary
from ranking.learning.learners.naive_bayes import Ensemble, NaiveBayes, draw
from ranking.learning.model_format import Saved
from ranking.news.methods.posts import Posts
from ranking.news.methods.selection import unlikely_news
from twitrank.text.characters import simplified
from twitrank.text.languages import language_for

_KEPT_NEGATIVES = 20_000
_LEAST_WEIGHT = 1e-6  # so that there is a vote even where every PA score is 0


@dataclass
class ExpertClassifier:
    """The expert ensemble, with all that it needs to read posts and to go on learning."""

    vocabulary: Vocabulary
    ensemble: Ensemble
    negatives: sparse.csr_array

    @classmethod
    def fit(cls, news: Posts, pa_scores: dict[str, float], ordinary: Posts) -> Self:
        """The members are in the order of `pa_scores`."""
        others = unlikely_news(ordinary) if language_for(ordinary.language).detection.short_negatives_only else ordinary
        vocabulary, counts = Vocabulary.fit(chain(news.words(), others.words()), least=2)
        vectors, random = vocabulary.weigh(counts), np.random.default_rng(0)
        negatives = vectors[len(news) :]
        timelines = [news.timelines[account] for account in pa_scores]
        members = [NaiveBayes.fit(vectors[rows], draw(negatives, len(rows), random)) for rows in timelines]
        weights = np.maximum(list(pa_scores.values()), _LEAST_WEIGHT)
        return cls(vocabulary, Ensemble(members, weights), draw(negatives, min(len(others), _KEPT_NEGATIVES), random))

    def vectors(self, posts: Posts) -> sparse.csr_array:
        return self.vocabulary.vectors(posts.words())

    def vote(self, posts: Posts) -> np.ndarray:
        return self.ensemble.vote(self.vectors(posts))

    def pooled(self) -> Ensemble:
        """The paper's baseline: a single classifier that has seen all that the experts have."""
        return Ensemble([reduce(add, self.ensemble.members)], np.ones(1))

    def increment(self, news: Posts, seed: int) -> NaiveBayes:
        """What an expert learns from new posts: add it to that member, and no other changes."""
        return NaiveBayes.fit(self.vectors(news), draw(self.negatives, len(news), np.random.default_rng(seed)))

    def with_members(self, replacements: Mapping[int, NaiveBayes]) -> Self:
        return replace(self, ensemble=self.ensemble.with_members(replacements))

    def save(self) -> Saved:
        return {
            "vocabulary": self.vocabulary.save(),
            "ensemble": self.ensemble.save(),
            "negatives": save_matrix(self.negatives),
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        vocabulary = Vocabulary.load(saved["vocabulary"])
        # A model from before the tokeniser simplified characters knows words by their traditional forms.
        known = set(vocabulary.words)
        vocabulary.words = [word if (simple := simplified(word)) in known else simple for word in vocabulary.words]
        return cls(vocabulary, Ensemble.load(saved["ensemble"]), load_matrix(saved["negatives"]))
