"""What a ranker goes by, in plain words: for one post, and over many queries."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.rankers.base import Explanation, Ranker
from ranking.relevance.methods.signals.phrasing import word_keys
from ranking.relevance.methods.signals.reasons import GROUP_OF, GROUPS
from ranking.relevance.methods.terms import Lookup, term_keys
from twitrank.text.plain import own_words
from twitrank.text.tokens import STOP_WORDS, tokenize

_NEGLIGIBLE = 1e-4
_QUERIES_TO_WEIGH = 60
_WORDS_SHOWN = 15
_WORD = re.compile(r"[^\W\d_]+")


class Reason(NamedTuple):
    signal: str
    label: str
    contribution: float


class Reasons:
    """An explanation, summed over each group of signals."""

    def __init__(self, explanation: Explanation) -> None:
        names = explanation.signals
        self.groups = [group for group in GROUPS if group.signals[0] in names]
        members = np.array([[GROUP_OF[name] is group for group in self.groups] for name in names])
        self.contributions = explanation.contributions @ members
        leading = explanation.values[:, [names.index(group.signals[0]) for group in self.groups]]
        # Positive where a group's "high" phrase is the one that fits the post.
        self.sides = np.where([group.merit for group in self.groups], self.contributions, leading)

    def of(self, post: int, most: int) -> list[Reason]:
        contributions, sides = self.contributions[post], self.sides[post]
        telling = [
            i for i in np.argsort(-abs(contributions)) if min(abs(contributions[i]), abs(sides[i])) > _NEGLIGIBLE
        ]
        return [
            Reason(self.groups[i].name, self.groups[i].phrase(sides[i] > 0), float(contributions[i]))
            for i in telling[:most]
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


def telling_words(words: Lookup, texts: Iterable[str]) -> dict[str, list[tuple[str, float]]]:
    """The words in these texts that count most for and against a post, in their commonest spelling."""
    spellings: dict[str, str] = {}
    for word, _ in Counter(word for text in texts for word in _WORD.findall(own_words(text).lower())).most_common():
        for token in tokenize(word):
            if token not in STOP_WORDS and len(token) > 1:
                spellings.setdefault(token, word if word.isascii() else token)
    weights = words.get(word_keys(term_keys(spellings))).sum(axis=1).tolist()
    ordered = sorted(zip(spellings.values(), (round(w, 3) for w in weights), strict=True), key=lambda pair: -pair[1])
    return {
        "for": [pair for pair in ordered[:_WORDS_SHOWN] if pair[1] > 0],
        "against": [pair for pair in ordered[::-1][:_WORDS_SHOWN] if pair[1] < 0],
    }
