import numpy as np
import pytest

from ranking.learning.features.terms import TermMatrix, Tokens, UnitVectors
from ranking.learning.features.vocabulary import Vocabulary
from twitrank.text.idf import idf


def test_the_usual_idf_is_bm25s():
    assert idf(np.array([3]), 100) == pytest.approx([np.log(1 + (100 - 3 + 0.5) / (3 + 0.5))])


def test_a_bag_is_its_known_words_weighted_by_rarity_at_length_one():
    vocabulary, _ = Vocabulary.fit([["flood", "town"], ["town"], ["town", "flood", "once"]], least=2)
    weights = np.array([2 * (1 + np.log(4 / 3)), 1])
    vectors = vocabulary.vectors([["flood", "flood", "town", "once"], ["unheard"]]).toarray()
    assert vocabulary.words == ["flood", "town"]
    assert vectors == pytest.approx(np.array([weights / np.linalg.norm(weights), [0, 0]]))


def test_a_word_that_no_other_text_has_lowers_a_texts_likeness():
    tokens = Tokens(["flood town", "flood town", "flood town bridge mill", "lunch"])
    matrix = TermMatrix.of_tokens(4, tokens.rows, tokens.keys)
    likeness = UnitVectors(matrix, np.ones(len(matrix.keys))).likeness(np.array([1.0, 0, 0, 0]))
    assert likeness == pytest.approx([0, 1, 0.5**0.5, 0], abs=1e-6)
