"""A rough score for hundreds of matches in a millisecond or two. It chooses those that get all the signals."""

from functools import lru_cache

import numpy as np

from ranking.learning.features.terms import TermTable, term_keys
from ranking.learning.learners.ordinal import blended
from ranking.learning.numeric import standardise
from ranking.relevance.methods.rankers import LogisticRanker
from ranking.relevance.methods.records import CorpusSample
from ranking.relevance.methods.search.matches import Matches
from ranking.relevance.methods.signals.candidates import CandidateSet
from ranking.relevance.methods.signals.feedback import LIKENESS_WEIGHT, MANNER, top_weights
from ranking.relevance.methods.signals.reasons import WORDING
from ranking.relevance.methods.signals.style import kind_signals
from ranking.relevance.methods.signals.word_features import length_damping, strengths_of, words_and_pairs
from twitrank.text.idf import idf
from twitrank.text.tokens import STOP_WORDS

_TABLE_BITS, _TERM_BITS = 18, 16
_BEST = 30
_TOPIC_WEIGHT = 1.5  # against the wording


def rough_scores(matches: Matches, ranker: LogisticRanker) -> np.ndarray:
    """The ranker's own word weights and, unless all the posts are about one event, how well each fits the topic."""
    candidates, is_event = matches.candidates, matches.is_focused
    rows, keys = words_and_pairs(candidates)
    weights = blended(ranker.weights, is_event)[-len(WORDING) :]
    wording = np.bincount(rows, _table(ranker.words, tuple(weights)).get(keys), candidates.size)
    wording = wording / length_damping(np.bincount(rows, minlength=candidates.size))
    return wording if is_event else wording + _TOPIC_WEIGHT * _topic(matches)


def _topic(matches: Matches) -> np.ndarray:
    """As the signal `first_pass`: the words, the kind of post, and likeness to the posts that do best by those."""
    kinds = kind_signals(matches.candidates)
    first = standardise(matches.coverage) + sum(MANNER[name] * values for name, values in kinds.items())
    return standardise(first + LIKENESS_WEIGHT * standardise(np.sqrt(_likeness(matches.candidates, first))))


def _likeness(candidates: CandidateSet, scores: np.ndarray) -> np.ndarray:
    """Terms are told apart by a few bits of their keys, which takes no sorting."""
    rows, terms = candidates.tokens.rows, _slots(candidates.tokens.keys, _TERM_BITS)
    rarity = _rarities(candidates.corpus)[terms] * ~candidates.is_searched
    values = rarity / np.sqrt(np.bincount(rows, rarity**2, candidates.size) + 1e-9)[rows]
    own = values * top_weights(candidates, scores, _BEST)[rows]
    return np.bincount(rows, values * (np.bincount(terms, own)[terms] - own), candidates.size).clip(0)


def _slots(keys: np.ndarray, bits: int) -> np.ndarray:
    return (keys >> np.uint64(64 - bits)).view(np.int64)


class _QuickTable:
    """Word weights by the first bits of their keys: ten times faster than searching. Of two in a slot, one is lost."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._keys, self._values = np.zeros(1 << _TABLE_BITS, np.uint64), np.zeros(1 << _TABLE_BITS, np.float32)
        weakest_first = np.argsort(abs(values))
        slots = _slots(keys[weakest_first], _TABLE_BITS)
        self._keys[slots], self._values[slots] = keys[weakest_first], values[weakest_first]

    def get(self, keys: np.ndarray) -> np.ndarray:
        slots = _slots(keys, _TABLE_BITS)
        return self._values[slots] * (self._keys[slots] == keys)


@lru_cache(maxsize=2)
def _table(words: TermTable, weights: tuple[float, ...]) -> _QuickTable:
    return _QuickTable(words.keys, words.values @ np.array(weights) * strengths_of(words.keys))


@lru_cache(maxsize=1)
def _rarities(corpus: CorpusSample) -> np.ndarray:
    """By slot. Stop words weigh nothing."""
    counts = np.bincount(_slots(corpus.by_key.keys, _TERM_BITS), corpus.by_key.values, 1 << _TERM_BITS)
    rarities = idf(counts.clip(max=corpus.size), corpus.size)
    rarities[_slots(term_keys(STOP_WORDS), _TERM_BITS)] = 0
    return rarities
