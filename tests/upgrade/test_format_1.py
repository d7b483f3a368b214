"""What release 0.1.0 stored opens whole. The files are described in format-1/README.md."""

import csv
import io
import json
import lzma
import tarfile
from pathlib import Path

import psycopg
import pytest
import requests

from tests.site import ON_POSTGRESQL, Site, wait_for

STORED = Path(__file__).with_name("format-1")
PEOPLE = ("admin", "editor_a", "editor_b", "reader")
OUTDATED_TOKENS = """
from twitrank.posts.models import Post, Word
from twitrank.text.tokens import token_string
print(sum(token_string(post.text) != post.tokens for post in Post.objects.all()), Word.objects.exists())
"""


def unpack(name, folder):
    with tarfile.open(STORED / name) as archive:
        for member in archive:
            folder.mkdir(exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The folder of what the release printed."""
    folder = tmp_path_factory.mktemp("released")
    unpack("output.tar.xz", folder)
    return folder


@pytest.fixture(scope="module")
def answers(released):
    return json.loads((released / "answers.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module", params=["database", "backup"])
def site(request):
    """Served without workers, so that its jobs still wait. The last test starts them."""
    with Site(ON_POSTGRESQL, TWITRANK_STARTER="none") as site:
        site.from_backup = request.param == "backup"
        if site.from_backup:
            site.run("restore", STORED / "backup.zip")
        elif ON_POSTGRESQL:
            with psycopg.connect(site.environment["DATABASE_URL"]) as database:
                database.execute(lzma.decompress((STORED / "postgresql.sql.xz").read_bytes()))
        else:
            unpack("data-folder.tar.xz", site.folder / "home")
        site.people.update(PEOPLE)
        site.serve("--web-only")
        yield site


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def assert_same_table(text, released_file):
    """A later release may add columns."""
    expected = rows(released_file.read_text(encoding="utf-8"))
    assert [{column: row[column] for column in expected[0]} for row in rows(text)] == expected


def test_every_post_is_there(site, released):
    assert_same_table(site.run("export", "posts"), released / "posts.csv")


def test_every_query_and_grade_is_there_with_its_history(site, released, tmp_path):
    for kind in ("queries", "judgments"):
        assert_same_table(site.run("export", kind), released / f"{kind}.csv")
    site.run("export", "collection", "-o", tmp_path / "collection")
    history = (tmp_path / "collection" / "earlier_judgments.csv").read_text(encoding="utf-8")
    assert_same_table(history, released / "earlier_judgments.csv")


def test_people_keep_their_roles_passwords_and_tokens(site, released, answers):
    assert site.run("user", "list") == (released / "people.txt").read_text()
    assert site.sign_in("editor_b").get(f"{site.url}/judge/").status_code == 200
    with_token = requests.get(f"{site.url}/api/news", headers={"Authorization": f"Bearer {answers['token']}"})
    assert with_token.status_code == 200


def listed(site, what):
    reader, address = site.sign_in("reader"), f"{site.url}/api/{what}?span=month"
    while address:
        page = reader.get(address).json()
        yield from page["stories" if what == "news" else what]
        address = page["next"]


def test_stories_keep_their_addresses_pins_and_marks(site, answers):
    reader = site.sign_in("reader")
    stories = {str(s["id"]): [s["post"]["id"], s["posts"], s["mark"], s["pinned"]] for s in listed(site, "news")}
    assert stories == answers["stories"]
    merged, kept = answers["merged_story"]
    assert reader.get(f"{site.url}/news/{merged}/").url == f"{site.url}/news/{kept}/"
    assert f"/news/{answers['hidden_story']}/" in site.sign_in("editor_a").get(f"{site.url}/news/hidden/").text


def check_events(site, answers):
    """Readers still see every pin and mark, and no hidden story."""
    reader, events = site.sign_in("reader"), {event["id"]: event for event in listed(site, "events")}
    stories = {story["id"]: story for story in listed(site, "news")}
    assert {story["event"] for story in stories.values()} <= events.keys()
    for number, (_, _, mark, pinned) in answers["stories"].items():
        if mark or pinned:
            story = stories[int(number)]
            event, post = events[story["event"]], story["post"]["id"]
            assert (story["mark"], story["pinned"]) == (mark, pinned)
            assert not pinned or (event["pinned"] and event["post"]["id"] == post)
            assert event["post"]["id"] != post or event["mark"] == mark
    assert answers["hidden_story"] not in {story["id"] for event in events.values() for story in event["stories"]}
    assert reader.get(f"{site.url}/news/{answers['hidden_story']}/").status_code == 404


def test_every_story_is_in_an_event_that_shows_what_editors_decided(site, answers):
    check_events(site, answers)


def test_search_keeps_every_warning(site, released, answers):
    """Compared by text, since any of a post's copies may be the one shown."""
    texts = {row["id"]: row["text"] for row in rows((released / "posts.csv").read_text(encoding="utf-8"))}
    search = "q=earthquake+ferry+bridge+museum&similar=1&limit=1000&until=2026-03-03"
    results = site.sign_in("reader").get(f"{site.url}/api/search?{search}").json()["results"]
    marks = {result["text"]: result["mark"] for result in results if result["mark"]}
    assert marks == {texts[post]: mark for post, mark in answers["marks"].items()}


def test_editors_find_their_own_marks(site):
    assert "Snow has shut the pass" in site.sign_in("editor_a").get(f"{site.url}/news/doubtful/").text


def test_the_live_ranker_ranks_as_it_did(site, released):
    assert site.run("export", "run") == (released / "run.txt").read_text()


def test_the_live_news_model_scores_as_it_did(site, released):
    scores = rows(site.run("score", released / "posts.csv"))
    expected = rows((released / "scores.csv").read_text(encoding="utf-8"))
    assert [(row["id"], row["is_news"]) for row in scores] == [(row["id"], row["is_news"]) for row in expected]
    importance, expected_importance = ([float(row["importance"]) for row in table] for table in (scores, expected))
    assert importance == pytest.approx(expected_importance, rel=1e-4)


def test_a_platform_key_stays_unless_it_is_a_backup(site):
    has_key = site.python("from judging.sources.connections import has_keys; print(has_keys('x'))")
    assert has_key.strip() == str(not site.from_backup)


def test_waiting_jobs_run_and_an_import_can_still_be_undone(site, answers):
    jobs = site.sign_in("admin").get(f"{site.url}/jobs/").text
    assert [title for title in answers["waiting_jobs"] if title not in jobs] == []

    events_before = len(list(listed(site, "events")))
    site.stop()
    site.serve()
    wait_for(lambda: "pass open" in site.run("export", "judgments"), "the waiting judgments")
    wait_for(lambda: "An upload that waits" in site.run("export", "posts"), "the waiting upload")
    wait_for(lambda: "Removed 0 posts" in site.sign_in("admin").get(f"{site.url}/jobs/").text, "the expiry")
    failed = "from twitrank.jobs.models import Job; print(list(Job.objects.filter(state='failed').values('message')))"
    assert site.python(failed).strip() == "[]"

    scored = "from ranking.news.models import *; print(NewsState.current().rescore_below, PendingPost.objects.count())"
    wait_for(lambda: len(list(listed(site, "events"))) < events_before, "the grouping of stories into events")
    wait_for(lambda: site.python(scored).split() == ["0", "0"], "the scoring")
    check_events(site, answers)
    wait_for(lambda: "Posts indexed again" in site.sign_in("admin").get(f"{site.url}/jobs/").text, "the reindex")
    wait_for(lambda: site.python(OUTDATED_TOKENS).split() == ["0", "True"], "new tokens and words")

    site.run("import", "--undo", 2)
    posts = {row["id"]: row["text"] for row in rows(site.run("export", "posts"))}
    assert posts["a1"] == "The mill at Karsholm is on fire and crews from three…"
    assert posts["a4"] == "The pass above Karsholm is open again"  # the waiting judgments graded it
