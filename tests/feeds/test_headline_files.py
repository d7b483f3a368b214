import gzip
import json

import pytest

from judging.feeds.headlines import headline_texts
from judging.feeds.models import Headline
from judging.feeds.parser import parse_feed
from judging.queries.models import Suggestion
from judging.queries.suggestions.builder import suggest
from tests.feeds.documents import item, rss
from tests.feeds.imports import import_headlines
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.posts.models import Import

pytestmark = pytest.mark.django_db

ENGLISH, CHINESE = "Dam holds, engineers say", "跨海大桥今日正式通车，两岸车程缩短一半"
LINES = f"{ENGLISH}\r\n\r\n  {CHINESE}\r\n"
FILES = {
    "plain.txt": LINES.encode(),
    "bom.txt": LINES.encode("utf-8-sig"),
    "wide.txt": LINES.encode("utf-16"),
    "chinese.txt": LINES.encode("gb18030"),
    "packed.txt.gz": gzip.compress(LINES.encode()),
    "table.CSV": f"Exported headlines\n\nDate;Title\n2026-03-02;{ENGLISH}\n2026-03-03;{CHINESE}\n".encode(),
    "saved.xml": rss(item(ENGLISH), item(CHINESE)),
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_same_corpus_and_only_once(tmp_path, name):
    (path := tmp_path / name).write_bytes(FILES[name])
    assert "2 new headlines" in import_headlines(path, Progress())
    assert "0 new headlines" in import_headlines(path, Progress())
    assert (headline_texts("en"), headline_texts("zh")) == ([ENGLISH], [CHINESE])


def test_a_bad_line_is_reported_and_the_rest_is_kept(tmp_path):
    (path := tmp_path / "lines.txt").write_text(f"Dam\0 holds\n{'word ' * 100}\nRoad opens\n")
    assert "left out: 1" in import_headlines(path, Progress())
    assert headline_texts("en") == ["Dam holds", "Road opens"]
    assert [cause.lines for cause in Import.objects.get().reading.causes] == [[2]]


@pytest.mark.parametrize(
    ("name", "text", "cause"), [("a.txt", "\n\n", "no headlines"), ("a.csv", "x,y\n1,2", "column")]
)
def test_a_file_without_headlines_says_so(tmp_path, name, text, cause):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=cause):
        import_headlines(path, Progress())


def test_a_mistaken_file_can_be_removed_alone(as_admin, tmp_path):
    for name in ("good", "bad"):
        (path := tmp_path / f"{name}.txt").write_text(f"A {name} headline")
        import_headlines(path, Progress())
    as_admin.post("/feeds/files/remove/", {"file": "bad.txt"})
    assert Headline.objects.get().text == "A good headline"


def test_removing_a_file_counts_its_headlines_and_takes_their_suggestions(as_admin, tmp_path):
    (path := tmp_path / "saved.xml").write_bytes(rss(item("Harbour fire forces evacuation in Dublin")))
    import_headlines(path, Progress())
    suggest(Progress())
    assert Suggestion.objects.get().headlines.count() == 1
    response = as_admin.post("/feeds/files/remove/", {"file": "saved.xml"}, follow=True)
    assert "Headlines removed: 1." in response.text
    assert not Suggestion.objects.exists()


TITLES = ["Dam holds, for now", "Q&A: 1,200 homes <b> dry"]
JSON_FEED = {"version": "https://jsonfeed.org/version/1.1", "items": [{"title": each} for each in TITLES]}
NEWS = '<url><news xmlns="http://www.google.com/schemas/sitemap-news/0.9"><title>{}</title></news></url>'


@pytest.mark.parametrize("name", ["saved", "saved.xml", "saved.csv"])
@pytest.mark.parametrize(
    "content",
    [
        "\n".join(TITLES),
        "\n".join(f'"{each}"' for each in TITLES),
        "publish_date;headline_text\n" + "\n".join(f"20240302;{each}" for each in TITLES),
        json.dumps({"status": "ok", "articles": [{"title": each, "source": {"name": "Pell"}} for each in TITLES]}),
    ],
)
def test_the_content_chooses_the_reader(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    import_headlines(tmp_path / name, Progress())
    assert headline_texts("en") == TITLES


@pytest.mark.parametrize(
    "content", [json.dumps(JSON_FEED), "<urlset>" + NEWS.format(TITLES[0]) + "</urlset>"], ids=["JSON Feed", "sitemap"]
)
def test_a_compressed_feed_is_read_from_a_file_and_from_a_reply(tmp_path, content):
    (tmp_path / "saved").write_bytes(packed := gzip.compress(content.encode()))
    import_headlines(tmp_path / "saved", Progress())
    assert headline_texts("en")[0] == parse_feed(packed).items[0].title == TITLES[0]


def test_a_web_page_gives_no_headlines(tmp_path):
    (tmp_path / "page.txt").write_text("<!DOCTYPE html>\n<html>\n<p>Dam holds</p>\n</html>")
    with pytest.raises(UserError, match="web page"):
        import_headlines(tmp_path / "page.txt", Progress())
