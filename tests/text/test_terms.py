import pytest

from twitrank.text.terms import Terms, needle
from twitrank.text.tokens import query_terms, token_string


@pytest.mark.parametrize(
    ("query", "post", "found"),
    [
        ("river floods", "The River is flooding", ["river", "flood"]),
        ("river flood", "Riverside floodlights", []),
        ("river flood", "#RiverWatch", ["river"]),
        ("雪", "今天下雪", ["雪"]),
        ("雪 武汉", "武汉市大雨", ["武汉"]),
    ],
)
def test_a_post_has_a_term_in_any_form_but_not_inside_another_word(query, post, found):
    terms = Terms(query_terms(query))
    assert terms.found_in(token_string(post)) == found
    assert terms.all_in(token_string(post)) == (found == query_terms(query))


def test_only_a_phrase_that_ends_in_a_lone_character_is_open_at_its_end():
    assert [needle(["town", "hall"]), needle(["snow", "雪"])] == [" town hall ", " snow 雪"]
