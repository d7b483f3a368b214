"""Random series of what people do, through the commands and routes that they use, checked after every step."""

import copy
import csv
import io
import random
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from judging.queries.draws import draw_candidates
from judging.queries.models import Query
from tests.desk.factories import sync
from tests.factories import make_user, signed_in
from tests.news.newsroom import newsroom_fixture  # noqa: F401
from tests.stateful.expected import CHATTER_WORDS, POSTS, Decision, Expected, Row, is_old, text_of, topic_of
from twitrank.people.models import User
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Account, Import, Post
from twitrank.posts.store import store

STEPS = 50
EDITORS = ("editor_a", "editor_b")
STORY_ACTIONS = {
    "hide": ("hidden", True),
    "show": ("hidden", False),
    "false": ("mark", "false"),
    "confirmed": ("mark", "confirmed"),
    "unmark": ("mark", None),
}


def run(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=io.StringIO())
    return printed.getvalue()


def exported(kind):
    return list(csv.DictReader(io.StringIO(run("export", kind).removeprefix("\ufeff"))))


class Site:
    """Each action does the same to the real site and to what is expected of it."""

    def __init__(self, seed, folder, newsroom):
        self.random, self.folder, self.newsroom = random.Random(seed), folder, newsroom
        self.expected, self.backups = Expected(), []
        self.started = timezone.now()
        self.query = Query.objects.create(words="river", opinions=2)
        for name in EDITORS:
            make_user(name)
        self.sign_in()

    def sign_in(self):
        self.clients = {user.username: signed_in(user) for user in User.objects.all()}

    def act(self):
        weights = {
            self.import_posts: 5,
            self.undo_import: 4,
            self.expire: 1,
            self.erase: 1,
            self.grade: 3,
            self.edit_story: 4,
            self.answer_news_or_not: 2,
            self.undo_decision: 2,
            self.retrain: 1,
            self.back_up: 0.5,
            self.restore: 0.5,
        }
        [action] = self.random.choices(list(weights), list(weights.values()))
        print(action.__name__, action())  # pytest shows the series if the test fails

    def import_posts(self):
        rows = {
            post: Row(self.random.choice(["", f"author_{post}"]), self.random.choice(["", "1", "20", "300"]))
            for post in self.random.sample(POSTS, self.random.randint(1, 5))
        }
        with (path := self.folder / "posts.csv").open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["platform", "id", "created_at", "text", *Row._fields])
            for post, row in rows.items():
                age = timedelta(days=100 * is_old(post), minutes=POSTS.index(post))
                table.writerow(["mastodon", post, (self.started - age).isoformat(), text_of(post), *row])
        run("import", path)
        number = Import.objects.latest("pk").pk
        self.expected.imports[number] = dict(rows)
        return number, rows

    def erase(self):
        """As a platform's stream does. The notice may come before the post."""
        post = self.random.choice(POSTS)
        store([Deletion("mastodon", post)])
        self.expected.erased.add(post)
        return post

    def undo_import(self):
        undoable = [each.pk for each in Import.objects.order_by("pk") if each.can_be_undone]
        assert {number for number, rows in self.expected.imports.items() if rows} <= set(undoable)
        if number := self._any(undoable):
            run("import", "--undo", number)
            del self.expected.imports[number]
        return number

    def expire(self):
        run("expire", "--days", 50)
        self.expected.expire()

    def grade(self):
        draw_candidates(self.query)
        candidate = self._any(self.query.candidates.filter(erased=False).order_by("post"))
        if not candidate:
            return None
        editor, grade, post = self.random.choice(EDITORS), self.random.randrange(4), candidate.post.source_id
        assert sync(self.clients[editor], self.query, (candidate.pk, grade)).json()["saved"]
        self.expected.grades[post, editor] = grade
        self.expected.worked_on.add(topic_of(post))
        return post, editor, grade

    def edit_story(self):
        post = self._any(Post.objects.filter(report__isnull=False).order_by("pk"))
        if not post:
            return None
        action, story = self.random.choice(list(STORY_ACTIONS)), post.report.story
        posts = story.reports.values_list("post__source_id", flat=True)
        decided = (topic_of(post.source_id), *STORY_ACTIONS[action], frozenset(posts))
        return self._decide(f"/news/{story.pk}/edit/", {"action": action}, decided)

    def answer_news_or_not(self):
        post = self._any(Post.objects.filter(deleted=False).order_by("pk"))
        if not post:
            return None
        is_news = self.random.random() < 0.5
        decided = (post.source_id, "is_news", is_news, frozenset([post.source_id]))
        return self._decide(f"/news/posts/{post.pk}/", {"mark": "news" if is_news else "not-news"}, decided)

    def _decide(self, address, form, decided):
        decision = Decision(self.random.choice(EDITORS), *decided)
        number = self._post(decision.editor, address, form)["decision"]
        self.expected.decisions[number] = decision
        self.expected.worked_on.update(map(topic_of, decision.posts))
        return number, decision

    def undo_decision(self):
        if number := self._any(self.expected.decisions):
            self._post(self.expected.decisions.pop(number).editor, f"/news/decisions/{number}/undo/", {})
        return number

    def retrain(self):
        self.newsroom.rejects = self.expected.rejected_word = self.random.choice(CHATTER_WORDS)
        self.newsroom.go_live()
        return self.newsroom.rejects

    def back_up(self):
        path = self.folder / f"backup-{len(self.backups)}.zip"
        run("backup", path)
        self.backups.append((path, copy.deepcopy(self.expected), self.newsroom.version))
        return path.name

    def restore(self):
        """A deletion is its author's wish, which no backup takes back."""
        if not self.backups:
            return None
        path, expected, self.newsroom.version = self.random.choice(self.backups)
        run("restore", path)
        erased, self.expected = self.expected.erased, copy.deepcopy(expected)
        self.expected.erased |= erased
        self.newsroom.rejects = self.expected.rejected_word
        self.sign_in()
        return path.name

    def _any(self, choices):
        return self.random.choice(list(choices) or [None])

    def _post(self, editor, address, form):
        response = self.clients[editor].post(address, form, headers={"Accept": "application/json"})
        assert response.status_code == 200, response.content
        return response.json()

    def get(self, address):
        return self.clients[EDITORS[0]].get(address)


def check_posts(site, expected):
    """Nothing is lost, nothing erased is back, and an undone import has left nothing."""
    rows = {row["id"]: row for row in exported("posts") if row["text"]}
    assert expected.must_hold() <= rows.keys() <= expected.may_hold()
    for post, row in rows.items():
        assert row["text"] == text_of(post)
        if topic_of(post) not in expected.worked_on:
            assert Row(row["author"], row["likes"]) == expected.merged_row(post), post
    expected.stored = set(rows)


def check_grades(expected):
    graded = [row for row in exported("judgments") if row["kind"] == "grade" and row["grade"]]
    assert {(row["post_id"], row["editor"]): int(row["grade"]) for row in graded} == expected.grades


def check_news(site, expected):
    stories = site.get("/api/news?order=latest").json()["stories"]
    shown = {topic_of(story["post"]["id"]): story for story in stories}
    assert len(shown) == len(stories)
    for topic, story in shown.items():
        assert story["post"]["id"] in expected.stored
        assert not expected.decided(topic, "hidden")
        assert expected.decided(story["post"]["id"], "is_news") is not False
        assert story["mark"] == expected.decided(topic, "mark")
    news = {topic_of(post) for post in expected.stored if expected.is_news(post)}
    assert {topic for topic in news if not expected.decided(topic, "hidden")} <= shown.keys()
    assert shown.keys() <= news | expected.worked_on  # no model takes posts out of a story that was edited


def check_search(site, expected):
    results = site.get("/api/search?q=river").json()["results"]
    assert {post["id"] for result in results for post in [result, *result["copies"]]} == expected.stored
    for result in results:
        assert result["mark"] == expected.decided(topic_of(result["id"]), "mark"), result["id"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(8))
def test_nothing_that_people_did_is_lost_and_nothing_withdrawn_is_shown(seed, tmp_path, newsroom):
    site = Site(seed, tmp_path, newsroom)
    for _ in range(STEPS):
        site.act()
        newsroom.work()
        check_posts(site, site.expected)
        check_grades(site.expected)
        check_news(site, site.expected)
        check_search(site, site.expected)

    while site.undo_import():
        check_posts(site, site.expected)
    untouched = [f"author_{post}" for post in POSTS if topic_of(post) not in site.expected.worked_on]
    assert not Account.objects.filter(handle__in=untouched)
