"""The model that finds and sorts a language's news before a site has trained any, and that training builds on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from ranking.learning.learners.ngram_weights import NgramWeights
from ranking.learning.model_format import Saved, from_bytes
from ranking.news.methods.importance import Importance, importance_from
from ranking.news.methods.levels import Levels
from ranking.news.methods.posts import Posts
from ranking.news.starter import STARTER_LANGUAGES, starter_path
from twitrank.text.languages.registry import DEFAULT

Signals = Mapping[str, np.ndarray]

_TRAITS_SHARE = 0.3  # every new subject brings words of its own, which mislead n-grams more than they do traits
# In an emergency a missed fact costs most, and most posts that merely mention it are talk.
_LEAN_WITH_FACTS, _LEAN_WITHOUT = 0.6, -0.2


@dataclass
class Blend:
    """Weights by a signal's name. An emergency has its own, as a bare fact from a bystander is news there."""

    everyday: dict[str, float]
    emergency: dict[str, float]

    def apply(self, signals: Signals, in_emergency: np.ndarray) -> np.ndarray:
        weights = np.array([[self.everyday.get(name, 0.0), self.emergency.get(name, 0.0)] for name in signals])
        everyday, emergency = (np.column_stack(list(signals.values())) @ weights).T
        return np.where(in_emergency, emergency, everyday)

    def save(self) -> Saved:
        return {"everyday": self.everyday, "emergency": self.emergency}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(saved["everyday"], saved["emergency"])


def trait_signals(posts: Posts) -> dict[str, np.ndarray]:
    return dict(zip(posts.traits.names, posts.traits.values.T, strict=True)) | {"constant": np.ones(len(posts))}


@dataclass
class StarterDetector:
    traits: Blend  # a first opinion from the traits alone, which picks the plain cases
    wording: NgramWeights  # these two are learned from whole timelines, by who posted what
    leads: NgramWeights
    blend: Blend  # these two from labelled posts
    labelled_wording: NgramWeights

    def by_traits(self, posts: Posts) -> np.ndarray:
        return self.traits.apply(trait_signals(posts), posts.traits.in_emergency)

    def log_odds(self, posts: Posts) -> np.ndarray:
        in_emergency = posts.traits.in_emergency
        log_odds = self.blend.apply(read_signals(posts, self.wording, self.leads), in_emergency)
        log_odds += self.labelled_wording.predict(posts.ngrams)
        log_odds = _TRAITS_SHARE * self.by_traits(posts) + (1 - _TRAITS_SHARE) * log_odds
        return log_odds + in_emergency * np.where(posts.traits.has_facts, _LEAN_WITH_FACTS, _LEAN_WITHOUT)

    def save(self) -> Saved:
        return {
            "traits": self.traits.save(),
            "wording": self.wording.save(),
            "leads": self.leads.save(),
            "blend": self.blend.save(),
            "labelled_wording": self.labelled_wording.save(),
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        wording, leads, labelled = (NgramWeights.load(saved[key]) for key in ("wording", "leads", "labelled_wording"))
        return cls(Blend.load(saved["traits"]), wording, leads, Blend.load(saved["blend"]), labelled)


def read_signals(posts: Posts, wording: NgramWeights, leads: NgramWeights) -> Signals:
    return trait_signals(posts) | {"wording": wording.predict(posts.ngrams), "leads": leads.predict(posts.lead_ngrams)}


@dataclass
class Starter:
    detector: StarterDetector
    with_site: Blend  # how a trained model weighs this detector against what it learned from its site
    levels: Levels
    standing_out: NgramWeights  # how far a post's wording takes it from its author's level

    def importance(self, posts: Posts) -> Importance:
        return importance_from(self.levels, posts, self.standing_out.predict(posts.ngrams))

    def save(self) -> Saved:
        return {
            "detector": self.detector.save(),
            "with_site": self.with_site.save(),
            "levels": self.levels.save(),
            "standing_out": self.standing_out.save(),
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(
            StarterDetector.load(saved["detector"]),
            Blend.load(saved["with_site"]),
            Levels.load(saved["levels"]),
            NgramWeights.load(saved["standing_out"]),
        )


@cache
def starter_for(language: str) -> Starter:
    """A language that ships none trains on the default language's, of which the traits that they share carry over."""
    path = starter_path(language if language in STARTER_LANGUAGES else DEFAULT)
    return Starter.load(from_bytes(path.read_bytes()))
