import csv
import io

import pytest
from django.core.management import call_command

from tests.news.newsroom import CHATTER, FERRY, FERRY_AGAIN
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.posts.models import Post


@pytest.fixture
def score(tmp_path):
    def run(*rows):
        path, out, err = tmp_path / "posts.csv", io.StringIO(), io.StringIO()
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("id", "created_at", "text", "language"), *rows])
        call_command("score", str(path), stdout=out, stderr=err)
        return out.getvalue().splitlines(), err.getvalue()

    return run


def test_every_post_is_printed_in_time_order_and_nothing_is_stored(newsroom, score):
    lines, _ = score(
        ("1369323635077419003", "2024-05-01T12:30:00Z", FERRY_AGAIN, ""),
        ("1369323635077419001", "2024-05-01T12:00:00Z", FERRY, ""),
        ("=1+1", "2024-05-01T12:10:00Z", CHATTER, ""),
    )
    assert lines[0] == "id,is_news,importance,story,probability,event,priority"
    assert [line.rsplit(",", 3)[0] for line in lines[1:]] == [
        "1369323635077419001,1,12.5,1369323635077419001",
        "'=1+1,0,12.5,'=1+1",
        "1369323635077419003,1,12.5,1369323635077419001",
    ]
    assert [row["event"] for row in csv.DictReader(lines)] == ["1369323635077419001", "'=1+1", "1369323635077419001"]
    assert not Post.objects.exists()


def test_bad_rows_and_unscored_languages_are_told(newsroom, score):
    lines, told = score(("1", "2024-05-01", "Un ferry coule au large", "fr"), ("2", "2024-05-01", "", ""))
    assert lines[1:] == ["1,0,0,1,0,1,0"]
    assert "1 in French" in told and "line 3" in told


def test_without_a_trained_model_the_starter_scores(db, score):
    lines, _ = score(("1", "2024-05-01", "Police say 12 people died when a ferry sank off Kenya on Monday", ""))
    assert lines[1].startswith("1,1,")
