import pytest

from tests.factories import make_post, make_posts
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store


@pytest.fixture
def ask(as_reader):
    return lambda q, **more: as_reader.get("/api/search", {"q": q, **more}).json()


@pytest.fixture
def corrected(ask):
    make_posts(*(f"Hurricane Delphine brings a storm surge to pier {n}" for n in range(40)))
    make_posts(*(f"Coach Karsten praises the team after match {n}" for n in range(40)))
    make_posts(*(f"a quiet morning in garden {n}" for n in range(200)))
    return lambda q, **more: ask(q, **more)["query"]["corrected"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("huricane Delphnie", "hurricane Delphine"),
        ("hurrricane", "hurricane"),
        ("urricane", "hurricane"),
        ("huricaine", "hurricane"),
        ('stomr -gardn "pier 7" from:witness', 'storm -gardn "pier 7" from:witness'),
        ("地震huricane", "地震hurricane"),
        ("hurricane", None),
        ("hurricanes", None),
        ('"huricane"', None),
        ("#huricane @huricane huricane.example HURICANE", None),
        ("store", None),  # a word of the dictionary, though no post has it
        ("Piem garden", None),  # "pier" is in no post about gardens
        ("xylqz", None),
    ],
)
def test_a_word_that_no_post_has_is_mended_from_those_that_posts_have(corrected, typed, meant):
    assert corrected(typed) == meant


def test_a_misspelling_that_a_few_posts_share_is_still_mended(corrected):
    make_posts("the huricane is coming", "what a huricane", "huricane party tonight")
    make_posts("Delphene has a huge surge", "Surge from Delphene", "Hurricane Delphene is here")
    assert corrected("huricane") == "hurricane"
    assert corrected("Delphene") == "Delphine"


def test_a_rare_name_is_left_alone(corrected):
    make_posts("Novelist Kirsten signs books today", "A reading by Kirsten at the library")
    assert [corrected(typed) for typed in ("Kirsten", "kirsten", "Kirsten library")] == [None] * 3


def test_a_word_is_known_while_a_post_has_it(corrected):
    assert corrected("zorblat") is None
    post = make_post("The zorblatt has landed")
    assert corrected("zorblat") == "zorblatt"
    store([Deletion(post.platform, post.source_id)])
    assert corrected("zorblat") is None


def test_the_page_says_so_and_offers_the_search_as_typed(corrected, ask, as_reader):
    make_post("what a huricane")
    page = as_reader.get("/search/", {"q": "huricane"}).text
    assert 'Showing results for <b dir="auto">hurricane</b>' in page
    assert 'href="?q=huricane&amp;as_typed=1"' in page
    answer = ask("huricane", as_typed=1)
    assert (answer["query"]["corrected"], [each["text"] for each in answer["results"]]) == (None, ["what a huricane"])
