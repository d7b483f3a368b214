"""Is a post news? The paper's answer is the experts' vote. The default weighs that with the wording and the starter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from ranking.learning.features.matrices import side_by_side
from ranking.learning.features.ngrams import NgramSpace
from ranking.learning.learners.linear import fit_logistic, fit_logistic_correction
from ranking.learning.model_format import Saved
from ranking.news.methods.cues import cue_names
from ranking.news.methods.ngrams import lead_ngrams_of
from ranking.news.methods.posts import Posts
from ranking.news.methods.starter import Blend, Signals, StarterDetector, starter_for, trait_signals
from twitrank.text.languages import language_for

_MOST_POSTS = 60_000
_POST_WEIGHT, _LABEL_WEIGHT = 3.0, 8.0
_CUE_SCALE = 0.1  # labels move the weights of cues, which many posts share, less freely than those of n-grams
HEADLINE_WORTH = 0.3  # in posts
# Bounds on the log odds. Posts between them teach nothing, as their source and their wording disagree.
_SURELY_NOT_NEWS, _PLAUSIBLY_NEWS = -2.0, -0.5


def clean_labels(
    from_expert: np.ndarray, by_parody: np.ndarray, log_odds: np.ndarray, in_emergency: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which posts to learn as news, and which as not news.

    An outlet's greetings and teasers change sides. Reports by other accounts are set aside, unless they are parody.
    So is all that they say of an emergency: learned as not news, its words would count against its eyewitnesses.
    """
    others_talk = by_parody | ((log_odds < _PLAUSIBLY_NEWS) & ~in_emergency)
    return from_expert & (log_odds > _PLAUSIBLY_NEWS), np.where(from_expert, log_odds < _SURELY_NOT_NEWS, others_talk)


@dataclass
class NgramClassifier:
    """Logistic regression in which the two classes weigh the same."""

    space: NgramSpace
    coefficients: np.ndarray

    @classmethod
    def fit(cls, ngrams: sparse.csr_array, is_news: np.ndarray, weights: np.ndarray) -> Self:
        space = NgramSpace.fit(ngrams)
        shares = weights / np.where(is_news, weights[is_news].sum(), weights[~is_news].sum())
        rows = side_by_side(space.vectors(ngrams), np.ones((len(is_news), 1)))
        return cls(space, fit_logistic(rows, is_news, _POST_WEIGHT * len(is_news) / 2 * shares))

    def log_odds(self, ngrams: sparse.csr_array) -> np.ndarray:
        return self.space.vectors(ngrams) @ self.coefficients[:-1] + self.coefficients[-1]

    def save(self) -> Saved:
        return {"ngrams": self.space.save(), "coefficients": self.coefficients}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(NgramSpace.load(saved["ngrams"]), saved["coefficients"])


@dataclass
class LabelCorrection:
    """What the editors' labels add to the log odds of the detector that they corrected."""

    space: NgramSpace
    coefficients: np.ndarray

    @classmethod
    def fit(cls, labelled: Posts, is_news: np.ndarray, log_odds: np.ndarray) -> Self:
        space, weights = NgramSpace.fit(labelled.ngrams, least=1), np.full(len(labelled), _LABEL_WEIGHT)
        return cls(space, fit_logistic_correction(_label_features(labelled, space), is_news, weights, log_odds))

    def log_odds(self, posts: Posts) -> np.ndarray:
        return _label_features(posts, self.space) @ self.coefficients

    def save(self) -> Saved:
        return {"ngrams": self.space.save(), "coefficients": self.coefficients}

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(NgramSpace.load(saved["ngrams"]), saved["coefficients"])


def _label_features(posts: Posts, space: NgramSpace) -> sparse.csr_array:
    # Rows are scaled by all their n-grams, known or not, so one shared word does not make two posts alike.
    lengths = np.sqrt(np.maximum(np.diff(posts.ngrams.indptr), 1))
    general = np.column_stack([posts.cues, np.ones(len(posts))]) * _CUE_SCALE
    return side_by_side(space.presence(posts.ngrams) / lengths[:, None], general)


def _ruled_out(posts: Posts) -> np.ndarray:
    return posts.cues @ np.isin(cue_names(posts.language), language_for(posts.language).cues.never_news) > 0


@dataclass
class Detector:
    """Without a site's own wording and leads, the starter decides."""

    wording: NgramClassifier | None
    leads: NgramClassifier | None  # it also learns from headlines, which cover more subjects than a few outlets
    blend: Blend  # of `signals`
    cleaning: dict[str, int]
    correction: LabelCorrection | None = None

    @classmethod
    def untrained(cls) -> Self:
        return cls(None, None, Blend({}, {}), {})

    @classmethod
    def fit(
        cls,
        news: Posts,
        ordinary: Posts,
        parodies: set[str],
        headlines: Sequence[str],
        starter: StarterDetector,
        blend: Blend,
    ) -> tuple[Self, Posts]:
        """Also gives the ordinary posts that it took for talk, which the experts can then learn against."""
        parts = news.latest(_MOST_POSTS), ordinary.sample(_MOST_POSTS)
        log_odds = np.concatenate([starter.log_odds(part) for part in parts])
        in_emergency = np.concatenate([part.traits.in_emergency for part in parts])
        posts = Posts.join(parts)
        from_expert = np.arange(len(posts)) < len(parts[0])
        by_parody = np.array([account in parodies for account in posts.accounts], bool)
        is_news, not_news = clean_labels(from_expert, by_parody, log_odds, in_emergency)
        cleaning = {
            "news": int(is_news.sum()),
            "experts_not_news": int((from_expert & not_news).sum()),
            "experts_set_aside": int((from_expert & ~is_news & ~not_news).sum()),
            "others_not_news": int((~from_expert & not_news).sum()),
            "others_set_aside": int((~from_expert & ~not_news).sum()),
        }
        talk, kept = posts[~from_expert & not_news], np.flatnonzero(is_news | not_news)
        if not (is_news.any() and len(talk)):
            return cls(None, None, blend, cleaning), talk
        ngrams, lead_ngrams = (
            sparse.vstack(each, format="csr")[kept]
            for each in ([part.ngrams for part in parts], [part.lead_ngrams for part in parts])
        )
        leads = NgramClassifier.fit(
            sparse.vstack([lead_ngrams, lead_ngrams_of(headlines, posts.language)], format="csr"),
            np.append(is_news[kept], np.ones(len(headlines), bool)),
            np.repeat([1, HEADLINE_WORTH], [len(kept), len(headlines)]),
        )
        return cls(NgramClassifier.fit(ngrams, is_news[kept], np.ones(len(kept))), leads, blend, cleaning), talk

    def signals(self, posts: Posts, vote: np.ndarray, starter: StarterDetector) -> Signals:
        assert self.wording and self.leads
        return trait_signals(posts) | {
            "starter": starter.log_odds(posts),
            "wording": self.wording.log_odds(posts.ngrams),
            "leads": self.leads.log_odds(posts.lead_ngrams),
            "vote": vote,
        }

    def log_odds(self, posts: Posts, vote: np.ndarray) -> np.ndarray:
        starter = starter_for(posts.language).detector
        if self.wording:
            log_odds = self.blend.apply(self.signals(posts, vote, starter), posts.traits.in_emergency)
        else:
            log_odds = starter.log_odds(posts)
        log_odds = np.where(_ruled_out(posts), np.minimum(log_odds, _SURELY_NOT_NEWS), log_odds)
        return log_odds + self.correction.log_odds(posts) if self.correction else log_odds

    def probabilities(self, posts: Posts, vote: np.ndarray) -> np.ndarray:
        return expit(self.log_odds(posts, vote))

    def corrected_by(self, labelled: Posts, is_news: np.ndarray, vote: np.ndarray) -> Self:
        if not len(labelled):
            return self
        return replace(self, correction=LabelCorrection.fit(labelled, is_news, self.log_odds(labelled, vote)))

    def save(self) -> Saved:
        return {
            "wording": self.wording.save() if self.wording else None,
            "leads": self.leads.save() if self.leads else None,
            "blend": self.blend.save(),
            "cleaning": self.cleaning,
            "correction": self.correction.save() if self.correction else None,
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        wording, leads = (NgramClassifier.load(saved[key]) if saved[key] else None for key in ("wording", "leads"))
        correction = LabelCorrection.load(saved["correction"]) if saved["correction"] else None
        return cls(wording, leads, Blend.load(saved["blend"]), saved["cleaning"], correction)
