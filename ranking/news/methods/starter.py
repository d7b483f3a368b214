"""The model that finds and sorts a language's news before a site has trained any, and that training builds on."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from ranking.learning.learners.ngram_weights import NgramWeights
from ranking.learning.model_format import Saved, from_bytes
from ranking.news.methods.cues import cue_log_odds
from ranking.news.methods.importance import Importance, importance_from
from ranking.news.methods.levels import Levels
from ranking.news.methods.posts import Posts
from ranking.news.starter import STARTER_LANGUAGES, starter_path


@dataclass
class Starter:
    wording: NgramWeights
    leads: NgramWeights
    blend: np.ndarray  # the weights of `signals`
    levels: Levels
    standing_out: NgramWeights  # how far a post's wording takes it from its author's level

    def signals(self, posts: Posts) -> np.ndarray:
        read = self.wording.predict(posts.ngrams), self.leads.predict(posts.lead_ngrams)
        return np.column_stack([cue_log_odds(posts.cues, posts.language), *read, np.ones(len(posts))])

    def log_odds(self, posts: Posts) -> np.ndarray:
        return self.signals(posts) @ self.blend

    def importance(self, posts: Posts) -> Importance:
        return importance_from(self.levels, posts, self.standing_out.predict(posts.ngrams))

    def save(self) -> Saved:
        return {
            "wording": self.wording.save(),
            "leads": self.leads.save(),
            "blend": self.blend,
            "levels": self.levels.save(),
            "standing_out": self.standing_out.save(),
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(
            NgramWeights.load(saved["wording"]),
            NgramWeights.load(saved["leads"]),
            saved["blend"],
            Levels.load(saved["levels"]),
            NgramWeights.load(saved["standing_out"]),
        )


@cache
def starter_for(language: str) -> Starter:
    assert language in STARTER_LANGUAGES
    return Starter.load(from_bytes(starter_path(language).read_bytes()))
