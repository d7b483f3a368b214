"""What a ranker goes by, in plain words: for one post, and over many queries."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ranking.learning.features.terms import TermTable, term_keys
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import Explanation, Ranker
from ranking.relevance.methods.signals.reasons import GROUP_OF, GROUPS, SignalGroup
from ranking.relevance.methods.signals.word_features import word_keys
from twitrank.text.markup import own_words
from twitrank.text.tokens import STOP_WORDS, tokenize

_NEGLIGIBLE = 1e-4
# These groups overlap, so one may merely correct another. Its phrase is then untrue, which its plainest signal shows.
_WITNESSES = {"feedback": "like_best_30", "burst": "burst_12h", "meaning": "means_best_20"}
_QUERIES_TO_WEIGH = 60
_WORDS_SHOWN = 15
_WORD = re.compile(r"[^\W\d_]+")


class Reason(NamedTuple):
    signal: str
    label: str
    contribution: float


@cache
def _groups_of(signals: tuple[str, ...]) -> tuple[list[SignalGroup], np.ndarray]:
    """Their groups, and which signal is in which."""
    groups = [group for group in GROUPS if group.signals[0] in signals]
    return groups, np.array([[GROUP_OF[name] is group for group in groups] for name in signals], float)


class Reasons:
    """An explanation, summed over each group of signals."""

    def __init__(self, explanation: Explanation) -> None:
        names = explanation.signals
        self.groups, members = _groups_of(names)
        self.contributions = explanation.contributions @ members
        leading = explanation.values[:, [names.index(group.signals[0]) for group in self.groups]]
        # Positive where a group's "high" phrase is the one that fits the post.
        self.sides = np.where([group.merit for group in self.groups], self.contributions, leading)
        for index, group in enumerate(self.groups):
            if group.name in _WITNESSES:
                witness = explanation.values[:, names.index(_WITNESSES[group.name])]
                self.sides[witness * self.sides[:, index] < 0, index] = 0

    def of(self, post: int, most: int) -> list[Reason]:
        contributions, sides = self.contributions[post].tolist(), self.sides[post].tolist()
        sizes = list(map(abs, contributions))
        largest_first = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
        telling = (i for i in largest_first if min(sizes[i], abs(sides[i])) > _NEGLIGIBLE)
        return [
            Reason(self.groups[i].name, self.groups[i].phrase(sides[i] > 0), contributions[i])
            for i in islice(telling, most)
        ]


def group_weights(ranker: Ranker, examples: Sequence[Example]) -> list[dict[str, Any]]:
    """How far each group of signals typically moves a score, negative where more of it counts against a post."""
    spreads: dict[str, list[float]] = {}
    leanings: Counter[str] = Counter()
    for example in examples[:: 1 + len(examples) // _QUERIES_TO_WEIGH]:
        reasons = Reasons(ranker.explain(example.signals))
        for group, contributions, sides in zip(reasons.groups, reasons.contributions.T, reasons.sides.T, strict=True):
            spreads.setdefault(group.name, []).append(contributions.std())
            leanings[group.name] += np.mean(contributions * sides)
    weights = {name: float(np.copysign(np.mean(values), leanings[name])) for name, values in spreads.items()}
    titles = {group.name: group.title for group in GROUPS}
    return [
        {"signal": name, "label": titles[name], "weight": round(weight, 4)}
        for name, weight in sorted(weights.items(), key=lambda item: -abs(item[1]))
        if abs(weight) > _NEGLIGIBLE
    ]


def telling_words(words: TermTable, texts: Iterable[str]) -> dict[str, list[tuple[str, float]]]:
    """The words that count most for and against these texts, by weight and frequency, in their commonest spelling."""
    spellings: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for word, count in Counter(word for text in texts for word in _WORD.findall(own_words(text).lower())).most_common():
        for token in tokenize(word):
            if token not in STOP_WORDS and len(token) > 1:
                spellings.setdefault(token, word if word.isascii() else token)
                uses[token] += count
    weights = dict(zip(spellings, words.get(word_keys(term_keys(spellings))).sum(axis=1).tolist(), strict=True))

    def strongest(sign: int) -> list[tuple[str, float]]:
        leaning = [token for token, weight in weights.items() if sign * weight > _NEGLIGIBLE]
        shown = sorted(leaning, key=lambda token: -abs(weights[token]) * uses[token] ** 0.5)[:_WORDS_SHOWN]
        return sorted(((spellings[token], round(weights[token], 3)) for token in shown), key=lambda w: -abs(w[1]))

    return {"for": strongest(1), "against": strongest(-1)}
