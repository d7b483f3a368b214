"""Whatever is typed, the page and the JSON route answer, and what they give obeys the search."""

import random
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.factories import make_post, make_posts
from twitrank.posts import index
from twitrank.posts.retrieval import search_words
from twitrank.text.syntax import parse
from twitrank.text.tokens import is_prefix_term, query_terms, tokenize

POSTS = ("river flood", "#FloodRiver bridge", "the town hall", "NOT near AND", "武汉地震", "大雪 5级", "o'brien 100%")
WORDS = "river flood #RiverFlood the town hall 武汉 雪 地震 5 o'brien é ß İ ﷺ 🌊 カ \u0301 http://a.b/"
# What means something to FTS5, tsquery, LIKE, SQL or HTML.
SIGNS = "“ 」 ' \\ % _ * :* ^ ( ) & | ! # <-> NOT AND OR NEAR tokens: §x ¶43.1 %s {0} ; <b> \x00"
PIECES = [*WORDS.split(), *SIGNS.split(), "\n", "town hall", *[" ", " ", '"', " -"] * 4]
fixture_is_shared = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def holds(text, phrase):
    tokens, size = tokenize(text), len(phrase.tokens)
    if size == 1 and is_prefix_term(phrase.tokens[0]):
        return phrase.tokens[0] in text
    *head, last = phrase.tokens
    runs = (tokens[start : start + size] for start in range(len(tokens) - size + 1))
    return any(run[:-1] == head and (run[-1] == last or (is_prefix_term(last) and last == run[-1][0])) for run in runs)


def test_a_fuzz_run_of_the_syntax_finds_exactly_the_right_posts(as_reader):
    make_posts(*POSTS)
    draw, answered = random.Random(7), 0
    for _ in range(400):
        typed = "".join(draw.choices(PIECES, k=draw.choice([1, 2, 3, 5, 8, 13, 200])))
        search = parse(typed)
        words = search_words(search.words)
        wanted = words.required or words.weights
        expected = {
            text
            for text in POSTS
            if (
                (search.phrases and not words.required)
                or any(t in tokenize(text) or (is_prefix_term(t) and t in text) for t in wanted)
            )
            and all(holds(text, phrase) for phrase in search.phrases)
            and not any(holds(text, phrase) for phrase in search.excluded)
        }
        results = as_reader.get("/api/search", {"q": typed, "similar": 1}).json()["results"]
        assert {result["text"] for result in results} == expected, typed
        answered += bool(expected)
    assert answered > 40


@fixture_is_shared
@given(typed=st.text() | st.binary(), order=st.sampled_from(["ranked", "newest", "both"]))
def test_any_text_or_bytes_make_a_page(as_reader, typed, order):
    make_posts(*POSTS[:2])
    assert as_reader.get(f"/search/?order={order}&q=river+{quote(typed)}").status_code == 200


@fixture_is_shared
@given(
    st.dictionaries(
        st.sampled_from(["since", "until", "within", "platform", "language", "order", "page", "limit"]),
        st.text(max_size=12) | st.integers().map(str) | st.datetimes().map(str) | st.just("year"),
    )
)
@pytest.mark.parametrize("route", ["/search/", "/api/search"])
def test_any_filter_is_used_or_refused(as_reader, route, filters):
    make_posts(*POSTS[:2])
    assert as_reader.get(route, {"q": "river", **filters}).status_code in (200, 400)


@fixture_is_shared
@given(st.text(st.characters(categories=["L", "N", "M", "P", "S", "Zs"]), max_size=30))
def test_a_post_is_found_by_its_own_words(db, text):
    post, terms = make_post(text), query_terms(text)
    assert (post.pk in index.find(terms)) == bool(terms)
