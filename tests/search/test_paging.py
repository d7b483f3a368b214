import random
import re
from html import unescape

import pytest

from ranking.search import matches
from tests.factories import NOON, make_posts


@pytest.mark.parametrize("times", [{}, {"created_at": NOON}, {"created_at": None}], ids=["apart", "at once", "undated"])
def test_older_posts_end_and_repeat_nothing(as_reader, monkeypatch, times):
    monkeypatch.setattr(matches, "MAX_POSTS", 4)
    draw = random.Random(0)
    texts = [f"flood {draw.randrange(20)}" for _ in range(40)]
    make_posts(*texts, **times)

    on_pages, query = [], "?q=flood&order=newest"
    while query:
        response = as_reader.get(f"/search/{query}")
        on_pages += [hit.post.text for hit in response.context["main"]["hits"]]
        link = re.search(r'href="([^"]*)">\s*Search older posts', response.text)
        query = link and unescape(link[1])
        assert len(on_pages) <= len(texts)
    assert on_pages == list(dict.fromkeys(reversed(texts)))

    in_json, parameters = [], {"q": "flood", "order": "newest", "before": ""}
    while parameters["before"] is not None:
        answer = as_reader.get("/api/search", parameters).json()
        in_json += [result["text"] for result in answer["results"]]
        parameters["before"] = answer["older"]
    assert in_json == on_pages


def test_similar_posts_open_under_the_best_and_can_all_be_listed(as_reader):
    words = "Ferry sinks off the northern harbour as rescue crews search for passengers"
    make_posts(*(f"{words} {ending}" for ending in ("tonight", "now", "again", "here", "today")))
    page = as_reader.get("/search/?q=ferry").text
    assert (page.count('class="hit"'), page.count('class="post"')) == (1, 4)
    assert "4 similar posts" in page
    for path, text in (("/search/", page), ("", as_reader.get("/?q=ferry").text)):
        address = unescape(re.search(r'href="([^"]*)">\s*List all similar', text)[1])
        assert as_reader.get(path + address).text.count('class="hit"') == 5
