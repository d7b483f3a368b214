import pytest

from twitrank.platforms.keywords import Keywords, Searchable


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Live: the U.S. and O'Hare's COVID-19 fire", ["Live", "U.S", "O'Hare", "COVID-19", "fire"]),
        ("one two three four five six seven", ["one", "two", "three", "four", "five"]),
        ("and OR", ["and", "OR"]),
        ("ＡＢＣ，港口 दिल्ली", ["ABC", "港口", "दिल्ली"]),
        ("-- ... https://example.org/a", []),
    ],
)
def test_key_words_are_the_first_five_that_tell(text, words):
    assert Keywords(text).words == words


@pytest.mark.parametrize(
    ("words", "text", "matches"),
    [
        ("harbour fire", "Fires at the HARBOUR", True),
        ("harbour fire", "Pray for us #HarbourFire", True),
        ("harbour fire", "harbour dues", False),
        ("harbour fire", "fire https://example.org/harbour", False),
        ("武汉 火", "武汉市发生火灾", True),
        ("武汉", "汉武帝", False),
        ("!!", "anything", False),
        ("Tarnwick river flood", "Floods in Tarnwick", True),
        ("Tarnwick river flood", "A river floods", False),
        ("Los Angeles wildfire", "Sunny in Los Angeles", False),
        ("nurses pay strike vote", "Nurses vote on pay", True),
        ("nurses pay strike vote", "Vote for nurses", False),
    ],
)
def test_a_post_matches_when_it_has_every_word_but_a_spare_one(words, text, matches):
    assert Keywords(words).match(Searchable(text)) is matches


def test_the_demand_names_what_cannot_be_spared():
    assert Keywords("harbour fire").demand() == "all of these words: harbour, fire"
    assert Keywords("Tarnwick river flood").demand() == "Tarnwick, and river or flood"
    assert Keywords("pay strike vote").demand() == "at least 2 of these words: pay, strike, vote"
