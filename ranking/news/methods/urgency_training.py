"""Learns the shipped weights of urgency and priority from incidents whose posts people have labelled."""

import csv
import gzip
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata

from ranking.learning.model_format import to_bytes
from ranking.news.methods.measures import spearman
from ranking.news.methods.posts import PostFacts, Posts
from ranking.news.methods.priority import Arrival, Context, context_of
from ranking.news.methods.urgency import FILE_NAME, Reading, Regression, UrgencyWeights
from twitrank.text.likeness import terms_of
from twitrank.text.markup import opens_as_repost, own_words

_LANGUAGE = "en"
_FOLDS = 5
_LOG_ODDS_A_DEVIATION = 3.0
_LEAST_DEVIATION = 0.2  # of ranks from 0 to 1; an incident whose posts are nearly all alike teaches little
_OFF_TOPIC_TARGET, _OFF_TOPIC_WEIGHT = -1.0, 0.2
_PENALTY, _CUE_SCALE = 5.0, 0.1
_CUES_PENALTY = 30.0
# The weights tried, in log odds for one standard deviation of the signal. Given more room, the last four fit a few
# incidents and do worse on the others.
_STRENGTHS = {
    "gravity": (0.2, 0.4, 0.6, 0.8),
    "age": (-0.03, -0.06),
    "confirmation": (0.03, 0.06),
    "copy": (-0.03, -0.06),
    "detail": (0.0, 0.06, 0.12),
}
_PASSES, _FEWEST_TO_RANK = 2, 50
_FIRST_POSTS = 0.05  # an incident begins once this share of its posts is out: a few come days before
_DAYS_OF_BEGINNINGS = 4


@dataclass
class Incidents:
    """Posts in time order. Their values are their urgency; one that is off its topic has none, and no event."""

    posts: Posts
    events: np.ndarray

    @classmethod
    def read(cls, path: Path) -> Self:
        """Incidents are moved into one week, since a site's posts are of several at once."""
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        events = np.array([row["event"] for row in rows])
        times = np.array([datetime.fromisoformat(row["created_at"]).timestamp() for row in rows])
        names = sorted(set(events) - {""})
        beginnings = np.array([np.quantile(times[events == name], _FIRST_POSTS) for name in names])
        nearest = np.abs(times[:, None] - beginnings).argmin(axis=1)
        own = np.where(events == "", nearest, np.searchsorted(names, events))
        times += own % _DAYS_OF_BEGINNINGS * 86_400 - beginnings[own]
        facts = [
            PostFacts(row["text"], "", row["platform"], time, None, value=float(row["urgency"] or "nan"))
            for row, time in zip(rows, times.tolist(), strict=True)
        ]
        order = np.argsort(times, kind="stable")
        return cls(Posts.from_rows(_LANGUAGE, facts)[order], events[order])

    def rows_by_event(self) -> list[np.ndarray]:
        return [self.events == event for event in sorted(set(self.events) - {""})]

    def targets_and_weights(self) -> tuple[np.ndarray, np.ndarray]:
        """Ranks within each incident, whose assessors were more or less strict. Large incidents count for less."""
        targets, weights = np.full(len(self.events), _OFF_TOPIC_TARGET), np.zeros(len(self.events))
        for rows in self.rows_by_event():
            ranks = rankdata(self.posts.values[rows]) / rows.sum()
            targets[rows] = (ranks - ranks.mean()) / max(ranks.std(), _LEAST_DEVIATION)
            weights[rows] = rows.sum() ** -0.5
        on_topic = self.events != ""
        weights = np.where(on_topic, weights / weights[on_topic].mean(), _OFF_TOPIC_WEIGHT)
        return _LOG_ODDS_A_DEVIATION * targets, weights

    def arrivals(self, log_odds: np.ndarray) -> list[Arrival]:
        return [
            Arrival(time / 3600, "", opens_as_repost(text), terms_of(own_words(text)), urgency, importance=0.5)
            for text, time, urgency in zip(self.posts.texts, self.posts.times, expit(log_odds), strict=True)
        ]


def fit_weights(incidents: Incidents) -> UrgencyWeights:
    reading, (targets, weights) = Reading(incidents.posts), incidents.targets_and_weights()

    def fit_without(held_out: np.ndarray) -> Regression:
        return Regression.on_wording_too(reading, targets, weights * ~held_out, _PENALTY, _CUE_SCALE)

    # The context is weighed against what the wording says of incidents that it did not learn from.
    folds = np.unique(incidents.events, return_inverse=True)[1] % _FOLDS
    log_odds = reading.harm_points
    for fold in range(_FOLDS):
        log_odds += np.where(folds == fold, fit_without(folds == fold).predict(reading), 0)
    return UrgencyWeights(
        _LANGUAGE,
        own=fit_without(np.zeros(len(targets), bool)),
        other_languages=Regression.on_cues(reading, targets, weights, _CUES_PENALTY),
        context=_fit_context(incidents, log_odds),
    )


def _fit_context(incidents: Incidents, log_odds: np.ndarray) -> dict[str, float]:
    """By coordinate ascent on Spearman's coefficient within incidents, since least squares overrates their age."""
    context, values = np.column_stack(context_of(incidents.arrivals(log_odds))), incidents.posts.values
    groups = [rows for rows in incidents.rows_by_event() if rows.sum() >= _FEWEST_TO_RANK]
    units = np.sqrt(np.mean([context[rows].var(axis=0) for rows in groups], axis=0))

    def quality(weights: np.ndarray) -> float:
        scores = log_odds + context @ weights
        return sum(spearman(values[rows], scores[rows]) * rows.sum() ** 0.25 for rows in groups)

    weights = np.zeros(len(units))
    for column, name in [*enumerate(Context._fields)] * _PASSES:
        tried = np.tile(weights, (len(_STRENGTHS[name]), 1))
        tried[:, column] = np.array(_STRENGTHS[name]) / units[column]
        weights = max(tried, key=quality)
    constant = -(context @ weights)[incidents.events != ""].mean()
    return dict(zip([*Context._fields, "constant"], np.append(weights, constant).round(4).tolist(), strict=True))


def write_urgency(folder: Path, labelled: Path) -> None:
    """`labelled` is a gzipped table with the columns text, created_at, platform, event and urgency."""
    (folder / FILE_NAME).write_bytes(to_bytes(fit_weights(Incidents.read(labelled)).save()))
