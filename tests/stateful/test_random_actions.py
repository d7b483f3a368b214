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
from ranking.news.models import Report
from tests.desk.factories import sync
from tests.factories import make_user, signed_in
from tests.news.newsroom import newsroom_fixture  # noqa: F401
from tests.stateful.expected import CHATTER_WORDS, POSTS, Decision, Expected, Row, is_old, text_of, topic_of
from tests.stateful.expected_events import GRAVITY, EventDecision
from twitrank.people.models import User
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Account, Import, Post
from twitrank.posts.store import store

STEPS = 70
EDITORS = ("editor_a", "editor_b")
STORY_ACTIONS = {
    "hide": ("hidden", True),
    "show": ("hidden", False),
    "false": ("mark", "false"),
    "confirmed": ("mark", "confirmed"),
    "unmark": ("mark", None),
    "pin": ("pinned", True),
}
EVENT_ACTIONS = STORY_ACTIONS | {"disputed": ("mark", "disputed"), "unpin": ("pinned", False), "retitle": ("title", "")}


def run(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=io.StringIO())
    return printed.getvalue()


def exported(kind):
    return list(csv.DictReader(io.StringIO(run("export", kind).removeprefix("\ufeff"))))


def of_topics(field):
    return {topic_of(post): value for post, value in Report.objects.values_list("post__source_id", field)}


def events_of_topics():
    return of_topics("story__event")


def topics_in(event):
    return frozenset(topic for topic, its_event in events_of_topics().items() if its_event == event)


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
            self.edit_story: 3,
            self.edit_event: 3,
            self.merge_events: 1.5,
            self.split_event: 1,
            self.undo_event_decision: 2,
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
        topic, address = topic_of(post.source_id), f"/news/{story.pk}/edit/"
        is_the_events = {
            "show": self.expected.events.state_of(topic).hidden,
            "unmark": self.expected.mark_of(topic) and not self.expected.decided(topic, "mark"),
        }
        if action == "unmark" and not self.expected.events.is_sure_of(topic):
            return None
        if is_the_events.get(action):
            return self._refused(address, {"action": action})
        return self._decide(address, {"action": action}, (topic, *STORY_ACTIONS[action], frozenset(posts)))

    def edit_event(self):
        event = self._any(sorted(set(events_of_topics().values())))
        if not event:
            return None
        action, topics = self.random.choice(list(EVENT_ACTIONS)), topics_in(event)
        (matter, value), form = EVENT_ACTIONS[action], {"action": action}
        if action == "retitle":
            value = form["title"] = self.random.choice(["", "One title", "Another title"])
        if action == "unpin" and any(self.expected.decided(topic, "pinned") for topic in topics):
            return None  # that is a decision on each of those stories
        hidden_one_by_one = not self.expected.events.states()[event].hidden and all(
            map(self.expected.is_hidden, topics)
        )
        if action == "show" and hidden_one_by_one:
            return self._refused(f"/news/events/{event}/edit/", form)
        return self._decide_on_event(event, form, matter, value, topics)

    def merge_events(self):
        events = sorted(set(events_of_topics().values()))
        if len(events) < 2:
            return None
        kept, gone = self.random.sample(events, 2)
        if self.expected.events.clash(kept, gone):
            return self._refused(f"/news/events/{kept}/edit/", {"other": gone})
        moved = topics_in(gone) | self.expected.events.topics_of(gone)
        return self._decide_on_event(kept, {"other": gone}, "merge", gone, topics_in(kept) | moved, moved)

    def split_event(self):
        event = self._any([each for each in sorted(set(events_of_topics().values())) if len(topics_in(each)) > 1])
        if not event:
            return None
        topics = topics_in(event)
        moved = frozenset(self.random.sample(sorted(topics), self.random.randrange(1, len(topics))))
        stories = [story for topic, story in of_topics("story").items() if topic in moved]
        return self._decide_on_event(event, {"action": "split", "story": stories}, "split", None, topics, moved)

    def _decide_on_event(self, event, form, matter, value, topics, moved=frozenset()):
        editor, topics = self.random.choice(EDITORS), topics | self.expected.events.topics_of(event)
        posts = Report.objects.values_list("post__source_id", flat=True)
        posts = frozenset((topic_of(post), post) for post in posts if topic_of(post) in topics)
        number = self._post(editor, f"/news/events/{event}/edit/", form)["decision"]
        if matter == "split":
            value = events_of_topics()[min(moved)]
        decision = EventDecision(editor, event, matter, value, topics, posts, moved)
        if number not in self.expected.events.decisions:  # or it was taken for a double click
            self.expected.events.add(number, decision)
        self.expected.worked_on.update(topics)
        return number, decision

    def undo_event_decision(self):
        events = self.expected.events
        if number := self._any(events.decisions):
            editor, address = events.decisions[number].editor, f"/news/decisions/{number}/undo/"
            if events.rests_on(number):
                return self._refused(address, {}, editor)
            self._post(editor, address, {})
            events.undo(number)
        return number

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

    def _refused(self, address, form, editor=EDITORS[0]):
        assert self.clients[editor].post(address, form, headers={"Accept": "application/json"}).status_code == 400
        return "refused", address, form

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
        assert not expected.is_hidden(topic)
        assert expected.decided(story["post"]["id"], "is_news") is not False
        assert story["mark"] == expected.mark_of(topic) or not expected.events.is_sure_of(topic)
    news = {topic_of(post) for post in expected.stored if expected.is_news(post)}
    assert {topic for topic in news if not expected.is_hidden(topic)} <= shown.keys()
    assert shown.keys() <= news | expected.worked_on  # no model takes posts out of a story that was edited


def check_search(site, expected):
    results = site.get("/api/search?q=river").json()["results"]
    assert {post["id"] for result in results for post in [result, *result["copies"]]} == expected.stored
    for result in results:
        topic = topic_of(result["id"])
        assert result["mark"] == expected.mark_of(topic) or not expected.events.is_sure_of(topic), result["id"]


def check_events(site, expected):
    """Each event with a story that is not hidden has one card, which shows what editors decided."""
    visible = {topic: event for topic, event in events_of_topics().items() if not expected.is_hidden(topic)}
    cards = site.get("/api/events?order=latest").json()["events"]
    assert sorted(card["id"] for card in cards) == sorted(set(visible.values()))
    for card in cards:
        state, head = expected.events.states()[card["id"]], topic_of(card["post"]["id"])
        topics = {topic for topic, event in visible.items() if event == card["id"]}
        pinned = {topic for topic in topics if expected.decided(topic, "pinned")}
        assert head in (pinned or topics)
        assert {topic_of(story["post"]["id"]) for story in card["stories"]} <= topics
        assert card["pinned"] == bool(state.pinned or pinned)
        assert card["headline"] == state.title or (not state.title and f"mill{head}x" in card["headline"])
        assert card["mark"] == max(state.mark if state.title else None, expected.mark_of(head), key=GRAVITY.index)


def check_holds(expected):
    """No story has left an event that editors decided on."""
    assert not expected.events.observe(events_of_topics())
    expected.worked_on.update(expected.events.held)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(8))
def test_nothing_that_people_did_is_lost_and_nothing_withdrawn_is_shown(seed, tmp_path, newsroom):
    site = Site(seed, tmp_path, newsroom)
    for _ in range(STEPS):
        site.act()
        newsroom.work()
        check_holds(site.expected)
        check_posts(site, site.expected)
        check_grades(site.expected)
        check_news(site, site.expected)
        check_events(site, site.expected)
        check_search(site, site.expected)

    while site.undo_import():
        check_posts(site, site.expected)
    untouched = [f"author_{post}" for post in POSTS if topic_of(post) not in site.expected.worked_on]
    assert not Account.objects.filter(handle__in=untouched)
