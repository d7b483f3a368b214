"""How common each term is in posts at large. The table is shipped, so it holds from a site's first post."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from ranking.learning.model_format import Saved, from_bytes
from ranking.news.starter import FOLDER
from twitrank.text.likeness import DIMENSIONS, STOP_TERMS, term_number, terms_of
from twitrank.text.markup import own_words
from twitrank.text.tokens import tokenize
from twitrank.text.word_lists import lines_of

FILE_NAME = "common_terms.npz"

_RAREST_KEPT = 4e-5
_FEWEST_TEXTS = 3


def count_terms(texts_by_language: Iterable[Iterable[str]]) -> Saved:
    """The share of texts that hold each term, in the language where it is commonest. Copies count once."""
    shares = np.zeros(DIMENSIONS)
    for texts in texts_by_language:
        distinct = {terms_of(own_words(text)) for text in texts}
        holding = np.bincount(np.frombuffer(b"".join(distinct), np.intc), minlength=DIMENSIONS)
        shares = np.maximum(shares, np.where(holding >= _FEWEST_TEXTS, holding / len(distinct), 0))
    terms = np.flatnonzero(shares >= _RAREST_KEPT)
    return {"terms": terms.astype(np.int32), "shares": shares[terms].astype(np.float32)}


@cache
def usual_shares() -> np.ndarray:
    """By term number. Stop words and stock phrases count as being in every text."""
    saved = from_bytes((FOLDER / FILE_NAME).read_bytes())
    shares = np.zeros(DIMENSIONS, np.float32)
    shares[saved["terms"]] = saved["shares"]
    shares[STOP_TERMS] = 1
    shares[[term_number(token) for line in lines_of("stock_phrases.txt") for token in tokenize(line)]] = 1
    return shares
