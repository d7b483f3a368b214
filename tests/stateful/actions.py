"""What people do, through the commands and routes that they use."""

import copy
import csv
import io
import random
from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from judging.queries.draws import draw_candidates
from judging.queries.models import Query
from ranking.news.decisions.holds import merge_events_if_allowed
from ranking.news.models import Report
from ranking.news.pipeline.neighbours import group_outcomes
from ranking.news.stories import writing
from tests.desk.factories import sync
from tests.factories import make_user, signed_in
from tests.stateful.expected import CHATTER_WORDS, POSTS, Decision, Expected, Row, is_old, sibling_of, text_of, topic_of
from tests.stateful.expected_events import EventDecision
from twitrank.people.models import User
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Import, Post
from twitrank.posts.store import store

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


def group_with_siblings(outcomes):
    """Real grouping, except that a new story joins its sibling's event, which these made-up words would not do."""
    grouping, event_of = group_outcomes(outcomes), events_of_topics()
    for outcome in outcomes:
        if outcome.story_post and outcome.story_post.story < 0:
            topic = topic_of(Post.objects.get(pk=outcome.key).source_id)
            if event := event_of.get(sibling_of(topic)):
                grouping.event_of[outcome.story_post.story] = event
    return grouping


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
            self.merge_events_unasked: 1,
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

    def merge_events_unasked(self):
        """As grouping would, whatever was decided on either."""
        events = sorted(set(events_of_topics().values()))
        if pair := len(events) > 1 and self.random.sample(events, 2):
            with writing():
                merge_events_if_allowed(*pair)
        return pair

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
