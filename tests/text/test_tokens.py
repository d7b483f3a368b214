import pytest
from hypothesis import given
from hypothesis import strategies as st

from twitrank.text.tokens import query_terms, tokenize


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Flooding floods", "flood flooded"),
        ("CAFÉ cafe\u0301", "cafe cafe"),
        ("the mayor’s", "the mayor"),
        ("#storm @harbour_news", "storm harbour news"),
        ("#BBCRiverFlood2026 McCoy", "bbcriverflood2026 BBC river flood 2026 mccoy"),
        ("ＮＥＷＳ １２", "news 12"),
        ("see https://example.org/a (pic.twitter.com/abc)", "see"),
    ],
)
def test_spellings_of_the_same_words_give_the_same_tokens(one, other):
    assert tokenize(one) == tokenize(other)


def test_chinese_becomes_bigrams_and_a_posts_run_ends_in_its_last_character():
    assert tokenize("武汉市5级news") == ["武汉", "汉市", "市", "5", "级", "news"]
    assert query_terms("武汉市 雪") == ["武汉", "汉市", "雪"]


def test_stop_words_count_only_where_there_is_nothing_else():
    assert query_terms("the flood of the year") == ["flood", "year"]
    assert query_terms("of the") == ["of", "the"]


@given(st.text())
def test_a_token_holds_nothing_that_an_index_or_a_pattern_would_read_as_a_sign(text):
    assert all(token.isalnum() or not token.isascii() for token in tokenize(text))
    assert not set("".join(tokenize(text))) & set("%_'\"\\§¶\x00")
