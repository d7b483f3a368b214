import pytest
from hypothesis import given
from hypothesis import strategies as st

from twitrank.text.terms import needle
from twitrank.text.tokens import phrase_tokens, query_terms, token_string, tokenize


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Flooding floods", "flood flooded"),
        ("CAFÉ cafe\u0301", "cafe cafe"),
        ("the mayor’s", "the mayor"),
        ("#storm @harbour_news", "storm harbour news"),
        ("#BBCRiverFlood2026 McCoy", "BBC river flood 2026 mccoy bbcriverflood2026"),
        ("the F.B.I.’s raid at 5 p.m.", "the FBI raid at 5 pm"),
        ("据F.B.I.称", "据FBI称"),
        ("U.S.President", "US president"),
        ("it's.a trap", "it's a trap"),
        ("武漢發生地震，臺灣看著", "武汉发生地震，台湾看着"),
        ("ＮＥＷＳ １２", "news 12"),
        ("see https://example.org/a (pic.twitter.com/abc)", "see"),
    ],
)
def test_spellings_of_the_same_words_give_the_same_tokens(one, other):
    assert tokenize(one) == tokenize(other)


def test_chinese_becomes_bigrams_and_a_posts_run_ends_in_its_last_character():
    assert tokenize("武汉市5级news") == ["武汉", "汉市", "市", "5", "级", "news"]
    assert query_terms("武汉市 雪") == ["武汉", "汉市", "雪"]


def test_a_character_is_simplified_alike_whatever_stands_beside_it():
    assert set(query_terms("乾隆")) <= set(tokenize("清乾隆年間"))
    assert tokenize("乾隆")[0][0] == tokenize("乾燥")[0][0] == "干"


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("U.S.", "US votes", True),
        ("USA", "the U.S. votes", True),
        ("US", "u.s. votes", True),
        ("US", "us votes", True),
        ("U.S.", "come with us", False),
        ("W.H.O. warns", "WHO warns", True),
        ("W.H.O. warns", "he who warns", False),
    ],
)
def test_dots_tell_a_name_from_the_everyday_word(typed, text, found):
    assert (set(query_terms(typed)) <= set(tokenize(text))) == found


@pytest.mark.parametrize(
    "phrase", ["the super bowl", "super bowl party", "the #SuperBowl party", "party in the US now"]
)
def test_a_phrase_runs_through_hashtags_and_names(phrase):
    assert needle(phrase_tokens(phrase)) in f" {token_string('At the #SuperBowl party in the U.S. now')} "


def test_stop_words_count_only_where_there_is_nothing_else():
    assert query_terms("the flood of the year") == ["flood", "year"]
    assert query_terms("of the") == ["of", "the"]


@given(st.text())
def test_a_token_holds_nothing_that_an_index_or_a_pattern_would_read_as_a_sign(text):
    assert all(token.isalnum() or not token.isascii() for token in tokenize(text))
    assert not set("".join(tokenize(text))) & set("%_'\"\\§¶\x00")
