"""The n-grams by which the news model reads a language. Saved models hold their hashes, so they must never change."""

from collections.abc import Sequence

from scipy import sparse

from ranking.learning.features.ngrams import hash_ngrams
from twitrank.text.languages import language_for
from twitrank.text.tokens import URL

_LONGEST_TEXT = 600
_ANY_LINK = " ☍ "


def ngrams_of(texts: Sequence[str], language: str) -> sparse.csr_array:
    rules = language_for(language).detection
    normalised = [rules.ngram_text(URL.sub(_ANY_LINK, text[:_LONGEST_TEXT]).lower()) for text in texts]
    return hash_ngrams(normalised, rules.character_ngrams, rules.word_ngrams)


def lead_ngrams_of(texts: Sequence[str], language: str) -> sparse.csr_array:
    """Of what a reader sees first, at about the length of a headline."""
    return ngrams_of(list(map(language_for(language).detection.lead, texts)), language)
