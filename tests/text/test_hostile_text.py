"""Texts on which a library would take quadratic time. Each test checks the result, and what the library is given."""

import unicodedata
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from django.template import Context, Template
from django.utils.html import strip_tags
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import make_post
from twitrank.files.tables import column_key
from twitrank.platforms.bluesky import parser as bluesky
from twitrank.platforms.keywords import Keywords
from twitrank.platforms.mastodon import parser as mastodon
from twitrank.text import unicode
from twitrank.text.bav import extract
from twitrank.text.copies import fingerprint
from twitrank.text.highlight import highlight
from twitrank.text.languages.en import tagger
from twitrank.text.places import SAME_CITY, nearness
from twitrank.text.tokens import tokenize

ABOVE, BELOW = "\u0301", "\u0316"
# Marks out of their canonical order, and characters that decompose into such marks.
MARKS = [ABOVE + BELOW, "\u0f73", "\u0344" + BELOW, ABOVE + "\uff9e", "\u05bd\u05b0"]


@pytest.fixture
def marks_out_of_order(monkeypatch):
    """For each text that Python normalises, how many marks it has to move. Each may travel the length of its run."""
    counts, normalize = [], unicodedata.normalize

    def counting(form, text):
        decomposed = "".join(normalize("NFKD" if "K" in form else "NFD", character) for character in text)
        counts.append(sum(first > second > 0 for first, second in pairwise(map(unicodedata.combining, decomposed))))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", counting)
    return counts


READERS = {
    "tokens": lambda text: tokenize(text)[-1] == "flood",
    "copies": lambda text: fingerprint(text) == fingerprint(text.upper()),
    "highlight": lambda text: highlight(text, ["flood"]).endswith(" <mark>flood</mark>"),
    "location": lambda text: nearness(text, "Flood") == SAME_CITY,
    "keywords": lambda text: Keywords(text).words[-1] == "flood",
    "header": lambda text: column_key(text).endswith("flood"),
    "template": lambda text: Template("{{ text|truncatechars:3 }}").render(Context({"text": text})).endswith("…"),
}


@pytest.mark.parametrize("marks", MARKS, ids=ascii)
@pytest.mark.parametrize("reader", READERS)
def test_python_never_has_to_sort_a_long_run_of_marks(marks_out_of_order, reader, marks):
    assert READERS[reader](f"x{marks * 1000} flood")
    assert max(marks_out_of_order, default=0) <= 1


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]),
    st.text("aé가\u1100\u1161ｶ😀≠ \u0323" + "".join(MARKS) * 3),
    st.lists(st.sampled_from([*MARKS, "😀", "≠"]), min_size=100),
    st.text(),
)
def test_normalising_gives_what_python_gives(form, before, marks, after):
    text = before + "".join(marks) + after
    assert unicode.normalize(form, text) == unicodedata.normalize(form, text)


def test_every_character_that_decomposes_into_marks_is_put_in_order(marks_out_of_order):
    every = map(chr, range(0x20000))
    marks = [each for each in every if unicodedata.combining(unicodedata.normalize("NFKD", each)[0])]
    for mark in marks:
        unicode.normalize("NFKD", ("\u0345" + mark + "\u0334") * 34)
    assert len(marks) > 900 and max(marks_out_of_order) == 0


@pytest.mark.parametrize("opening", ["<a ", '<a b="', "<!--", "<![", "</", "<?"])
def test_a_tag_that_is_never_closed_is_text_and_is_not_parsed(monkeypatch, opening):
    fed, feed = [], HTMLParser.feed
    monkeypatch.setattr(HTMLParser, "feed", lambda parser, data: fed.append(data) or feed(parser, data))
    account = mastodon.account({"acct": "a@b.example", "note": f"<p>Harbour<!-- note --> desk</p>{opening * 500}"})
    assert account.description == f"Harbour desk{opening * 500}".strip()
    assert fed[0].count("<") == 2


def test_a_facet_much_longer_than_its_link_is_no_shortened_link():
    text = "a.example" + "." * 500
    facet = {"index": {"byteStart": 0, "byteEnd": len(text)}, "features": [{"uri": "https://a.example/x"}]}
    post = bluesky.post({"uri": "at://did:plc:a/app.bsky.feed.post/1", "record": {"text": text, "facets": [facet]}})
    assert (post.text, post.link) == (text, "https://a.example/x")


def test_a_long_run_of_places_is_not_searched_again_for_each(monkeypatch):
    searched, find_places = [], tagger.find_places
    monkeypatch.setattr(tagger, "find_places", lambda text: searched.append(text) or find_places(text))
    assert extract("Kenya " * 160, "en").venues[0] == "Kenya"
    assert sum(map(len, searched)) < 1000


def test_a_post_full_of_marks_is_stored_found_and_shown(as_reader, marks_out_of_order):
    marks = (ABOVE + BELOW) * 1000
    post = make_post(f"flood x{marks}", link=f"https://example.org/{marks}", author_location=marks)
    results = as_reader.get("/api/search", {"q": f"flood {marks}"}).json()["results"]
    assert [result["text"] for result in results] == [post.text]
    assert "<mark>flood</mark>" in as_reader.get("/search/", {"q": "flood"}).text
    assert max(marks_out_of_order) <= 15  # half of the thirty marks that the page shows


@pytest.mark.parametrize("marks", [ABOVE + BELOW, BELOW + "\u200d"], ids=ascii)
@pytest.mark.parametrize("address", ["/search/", "/news/doubtful/"])
def test_a_page_shows_thirty_marks_in_a_row_at_most(as_admin, address, marks):
    long = f"x{marks * 1000}"
    make_post(f"flood {long} ends", author=f"a{long}", link=f"https://example.org/{long}")
    page = as_admin.get(address, {"q": "flood"}).text
    assert f"x{marks * 15} ends" in page
    assert strip_tags(page).count(BELOW) <= 4 * 30


@pytest.mark.parametrize("text", ["Tiếng Việt", "कृष्ण" * 20, "👨\u200d👩\u200d👧" * 40, "❤\ufe0f" * 40, "！" * 50])
def test_ordinary_marks_and_long_runs_of_emoji_are_shown_whole(text):
    assert unicode.without_excess_marks(text) == text
