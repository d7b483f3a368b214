import gzip

import pytest

from judging.feeds.headlines import headline_texts
from judging.feeds.models import Headline
from judging.queries.models import Suggestion
from judging.queries.suggestions.builder import suggest
from tests.feeds.documents import item, rss
from tests.feeds.imports import import_headlines
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress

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
    progress, log = Progress(), []
    progress.log = log.append
    assert "left out: 1" in import_headlines(path, progress)
    assert headline_texts("en") == ["Dam holds", "Road opens"] and "2" in log[0]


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
