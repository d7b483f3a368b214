"""Learns a language's starter. The same data always give the same weights."""

import numpy as np
from scipy import sparse

from ranking.learning.features.matrices import renumbered, side_by_side
from ranking.learning.learners.linear import fit_logistic, fit_ridge
from ranking.learning.learners.ngram_weights import NgramWeights
from ranking.news.methods.detection import HEADLINE_WORTH, Detector, clean_labels
from ranking.news.methods.experts import ExpertClassifier
from ranking.news.methods.importance import deviations_of
from ranking.news.methods.levels import Levels
from ranking.news.methods.ngrams import lead_ngrams_of
from ranking.news.methods.posts import Posts
from ranking.news.methods.starter import Blend, Signals, Starter, StarterDetector, read_signals, trait_signals
from ranking.news.methods.starter_data import StarterData

_MOST_NGRAMS = 200_000  # in a table
_TIMELINE_WEIGHT, _LABEL_WEIGHT = 2.0, 2.0
_SIGNAL_SCALE = 0.4  # it sets how freely their coefficients move, against those of n-grams
_IMPORTANCE_PENALTY = 3.0
# How much of a trained model's verdict is its site's own. Outlets' timelines say little of what eyewitnesses write.
_SITE_SHARE, _SITE_SHARE_IN_EMERGENCY = 0.25, 0.1
_SITE_SIGNALS = ("vote", "wording", "leads")
_FEWEST_BY_AN_EXPERT = 50


def fit_starter(data: StarterData) -> Starter:
    data.posts.traits  # noqa: B018 (found once, for every subset)
    return Starter(fit_detector(data), _fit_blend_with_site(data), *_fit_importance(data))


def _columns(signals: Signals, in_emergency: np.ndarray) -> np.ndarray:
    """Each signal, and again for how its weight differs in an emergency."""
    values = np.column_stack(list(signals.values()))
    return np.column_stack([values, values * in_emergency[:, None]])


def _blend(signals: Signals, coefficients: np.ndarray) -> Blend:
    everyday, difference = coefficients.astype(float).reshape(2, -1)
    weights = everyday, everyday + difference
    return Blend(*(dict(zip(signals, each.round(3).tolist(), strict=True)) for each in weights))


def fit_detector(data: StarterData) -> StarterDetector:
    """The labels teach the traits, which clean the timelines, whose wording the labels then weigh and correct."""
    labelled, unlabelled = data[data.weights > 0], data[(data.weights == 0) & data.in_timelines]
    traits = _fit_traits(labelled)
    wording, leads = _learn_timelines(unlabelled, traits)
    signals = read_signals(labelled.posts, wording, leads)
    columns = _columns(signals, labelled.posts.traits.in_emergency) * _SIGNAL_SCALE
    found = []

    def learn(rows: sparse.csr_array) -> np.ndarray:
        features = side_by_side(rows, columns, _by_incident(rows, labelled.incident))
        coefficients = fit_logistic(features, labelled.is_news, _LABEL_WEIGHT * labelled.weights)
        found.append(coefficients[rows.shape[1] :][: columns.shape[1]] * _SIGNAL_SCALE)
        return coefficients[: rows.shape[1]]

    labelled_wording = NgramWeights.fit(labelled.posts.ngrams, learn, _MOST_NGRAMS)
    return StarterDetector(traits, wording, leads, _blend(signals, found[0]), labelled_wording)


def _by_incident(rows: sparse.csr_array, incident: np.ndarray) -> sparse.csr_array:
    """The n-grams again, apart for each incident. These are dropped afterwards, with what held in one alone."""
    numbers = np.repeat(np.unique(incident, return_inverse=True)[1], np.diff(rows.indptr))
    pairs, columns = np.unique(numbers * rows.shape[1] + rows.indices, return_inverse=True)
    in_incident = np.repeat(incident != "", np.diff(rows.indptr))
    return renumbered(rows, np.where(in_incident, columns, -1).astype(np.int32), len(pairs))


def _fit_traits(labelled: StarterData) -> Blend:
    signals = trait_signals(labelled.posts)
    columns = side_by_side(_columns(signals, labelled.posts.traits.in_emergency))
    return _blend(signals, fit_logistic(columns, labelled.is_news, labelled.weights))


def _learn_timelines(data: StarterData, by_traits: Blend) -> tuple[NgramWeights, NgramWeights]:
    posts = data.posts
    log_odds = by_traits.apply(trait_signals(posts), posts.traits.in_emergency)
    is_news, not_news = clean_labels(data.by_outlet, data.by_parody, log_odds, posts.traits.in_emergency)
    kept = np.flatnonzero(is_news | not_news)
    leads = sparse.vstack([posts.lead_ngrams[kept], lead_ngrams_of(data.headlines, posts.language)], format="csr")
    is_news, weights = is_news[kept], np.ones(len(kept))
    headlines = np.ones(len(data.headlines), bool)
    return (
        _classifier(posts.ngrams[kept], is_news, weights),
        _classifier(leads, np.append(is_news, headlines), np.append(weights, headlines * HEADLINE_WORTH)),
    )


def _classifier(ngrams: sparse.csr_array, is_news: np.ndarray, weights: np.ndarray) -> NgramWeights:
    shares = weights / np.where(is_news, weights[is_news].sum(), weights[~is_news].sum())
    balanced = _TIMELINE_WEIGHT * weights.sum() / 2 * shares
    return NgramWeights.fit(ngrams, lambda rows: fit_logistic(rows, is_news, balanced), _MOST_NGRAMS)


def _fit_blend_with_site(data: StarterData) -> Blend:
    """Each half of the accounts and incidents plays a site that trains on a starter learned from the other half."""
    halves = data[data.groups % 2 == 0], data[data.groups % 2 == 1]
    parts = [_as_a_site(site, fit_detector(other)) for site, other in (halves, halves[::-1])]
    signals = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    labelled = [half[half.weights > 0] for half in halves]
    is_news, weights = (np.concatenate([getattr(part, name) for part in labelled]) for name in ("is_news", "weights"))
    in_emergency = np.concatenate([part.posts.traits.in_emergency for part in labelled])

    def shared(rows: np.ndarray, share: float) -> dict[str, float]:
        """Each signal is calibrated alone and has an equal say. Fitted together they would cancel, being so alike."""
        blend = {"starter": 1 - share, "constant": 0.0}
        for name in _SITE_SIGNALS:
            columns = side_by_side(np.column_stack([signals[name], signals["constant"]])[rows])
            blend[name], constant = fit_logistic(columns, is_news[rows], weights[rows]) * share / len(_SITE_SIGNALS)
            blend["constant"] += constant
        return {name: round(float(weight), 3) for name, weight in blend.items()}

    return Blend(shared(~in_emergency, _SITE_SHARE), shared(in_emergency, _SITE_SHARE_IN_EMERGENCY))


def _as_a_site(data: StarterData, starter: StarterDetector) -> Signals:
    """What the starter, and a model trained on the unlabelled posts, make of the labelled ones."""
    stored, labelled = data[data.weights == 0], data[data.weights > 0].posts
    outlets, ordinary = stored.posts[stored.by_outlet], stored.posts[~stored.by_outlet]
    parodies = set(stored.posts.accounts[stored.by_parody])
    detector, talk = Detector.fit(outlets, ordinary, parodies, data.headlines, starter, Blend({}, {}))
    scores = {account: 1.0 for account, rows in outlets.timelines.items() if len(rows) >= _FEWEST_BY_AN_EXPERT}
    return detector.signals(labelled, ExpertClassifier.fit(outlets, scores, talk).vote(labelled), starter)


def _fit_importance(data: StarterData) -> tuple[Levels, NgramWeights]:
    """An outlet's post without a repost was taken from a stream, before anyone could pass it on."""
    news: Posts = data.posts[data.by_outlet & (data.posts.values > 0)]
    levels = Levels.fit(news, data.posts[~data.by_outlet].with_values(), by_platform=True)
    levels.accounts = {}
    deviations, unit = deviations_of(news)

    def learn(rows: sparse.csr_array) -> np.ndarray:
        return unit * fit_ridge(rows, deviations, np.ones(len(news)), _IMPORTANCE_PENALTY)

    return levels, NgramWeights.fit(news.ngrams, learn, _MOST_NGRAMS)
