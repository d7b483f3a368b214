import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twitrank.text.syntax import MAX_TOKENS, parse
from twitrank.text.tokens import tokenize

words = st.text("abcdefgh武汉地震", min_size=1, max_size=4)
typed = st.text() | st.text(' -"“”「」*()ab1武汉\x00\ud800') | st.text("ab 武", min_size=200, max_size=1200)


def texts(phrases):
    return [phrase.text for phrase in phrases]


@pytest.mark.parametrize(
    ("text", "wanted", "phrases", "excluded"),
    [
        ("river flood", "river flood", [], []),
        ('flood "town hall" -advert -"buy now"', "flood town hall", ["town hall"], ["advert", "buy now"]),
        ("“town hall”", "town hall", ["town hall"], []),
        ("地震「武汉市」 －广告", "地震 武汉市", ["武汉市"], ["广告"]),
        ("地震-四川-「云南省」-Yunnan", "地震", [], ["四川", "云南省", "Yunnan"]),
        ('歼-20 "北京-上海"', "歼-20 北京-上海", ["北京-上海"], []),
        ('"town hall', "town hall", [], []),
        ("covid-19 - update --now", "covid-19 update --now", [], []),
        ("-5°C -40 tonight -4chan", "-5°C -40 tonight", [], ["4chan"]),
        ('"" - * () 🎉', "", [], []),
        ("flood https://example.org/a-b", "flood", [], []),
        ("a\x00b", "a b", [], []),
    ],
)
def test_it_tells_words_phrases_and_exclusions_apart(text, wanted, phrases, excluded):
    found = parse(text)
    assert (found.words, texts(found.phrases), texts(found.excluded)) == (wanted, phrases, excluded)
    assert not found.shortened


def test_a_chinese_phrase_may_stop_inside_a_run():
    assert parse('"武汉市"').phrases[0].tokens == ("武汉", "汉市")


def test_a_pasted_page_is_cut_and_says_so():
    found = parse("武汉发生地震" * 100)
    assert found.shortened
    assert found.words.startswith("武汉发生地震")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(typed)
def test_any_text_is_a_search_of_bounded_size(text):
    found = parse(text)
    operators = found.phrases + found.excluded
    assert all(phrase.tokens for phrase in operators)
    assert len(found.terms) <= MAX_TOKENS
    assert sum(len(phrase.tokens) for phrase in operators) <= MAX_TOKENS
    assert bool(found.words) == bool(tokenize(found.words))
    assert "\x00" not in found.words.encode().decode()


@settings(derandomize=True, deadline=None)
@given(*[st.lists(words, max_size=3, unique=True)] * 3)
def test_what_is_written_in_the_syntax_is_read_back(plain, phrases, excluded):
    found = parse(" ".join([*plain, *(f'"{text}"' for text in phrases), *(f"-{text}" for text in excluded)]))
    assert (found.words.split(), texts(found.phrases), texts(found.excluded)) == (plain + phrases, phrases, excluded)
