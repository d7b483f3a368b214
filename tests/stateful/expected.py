"""What a site must hold after any series of actions, in plain Python. It shares no code with the product."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tests.stateful.expected_events import ExpectedEvents

TOPICS = range(8)
# Two posts on each topic, with the same text: they are one story, and copies of each other.
POSTS = [f"t{topic}{twin}" for topic in TOPICS for twin in "ab"]
# A news model rejects the posts with one of these words.
CHATTER_WORDS = ("lol", "meh")


def topic_of(post):
    return int(post[1])


def sibling_of(topic):
    """The other topic of the same happening."""
    return (topic + len(TOPICS) // 2) % len(TOPICS)


def is_old(post):
    return topic_of(post) % 2 == 1


def text_of(post):
    topic = topic_of(post)
    words = [f"{word}{topic}x" for word in ("mill", "opens", "near", "lake", "town")]
    return " ".join(["river", *words, *CHATTER_WORDS[topic : topic + 1]])


class Row(NamedTuple):
    """What one file says of a post. Either may be missing."""

    author: str
    likes: str


class Decision(NamedTuple):
    editor: str
    subject: int | str  # a topic, or for "is_news" a post
    matter: str  # "hidden", "pinned", "mark" or "is_news"
    value: object
    posts: frozenset  # those that it was made on


@dataclass
class Expected:
    imports: dict = field(default_factory=dict)  # number -> post -> Row, for those that are not undone
    stored: set = field(default_factory=set)  # the posts that the site held after the step before
    erased: set = field(default_factory=set)
    grades: dict = field(default_factory=dict)  # (post, editor) -> grade
    decisions: dict = field(default_factory=dict)  # number -> Decision, for those that are not undone
    worked_on: set = field(default_factory=set)  # topics that anybody ever graded or decided on
    events: ExpectedEvents = field(default_factory=ExpectedEvents)
    rejected_word: str = CHATTER_WORDS[0]

    def rows_of(self, post):
        return [rows[post] for rows in self.imports.values() if post in rows]

    def expire(self):
        for rows in self.imports.values():
            for post in filter(is_old, list(rows)):
                del rows[post]

    def must_hold(self):
        imported = {post for rows in self.imports.values() for post in rows}
        graded = {post for post, _ in self.grades}
        last_words = {(each.subject, each.matter): each for each in self.decisions.values()}.values()
        decided = {post for each in last_words if each.value or each.matter == "is_news" for post in each.posts}
        decided |= self.events.kept_posts()
        return (imported | graded | (decided & self.stored)) - self.erased

    def may_hold(self):
        """Editors' work also keeps the twin of the post that they worked on."""
        return (self.must_hold() | {post for post in POSTS if topic_of(post) in self.worked_on}) - self.erased

    def merged_row(self, post):
        """The first author that was given, and the last count."""
        rows = self.rows_of(post)
        author = next((row.author for row in rows if row.author), "")
        return Row(author, next((row.likes for row in reversed(rows) if row.likes), ""))

    def decided(self, subject, matter):
        """The last word that has not been undone."""
        values = [each.value for each in self.decisions.values() if (each.subject, each.matter) == (subject, matter)]
        return values[-1] if values else None

    def is_hidden(self, topic):
        return bool(self.decided(topic, "hidden") or self.events.state_of(topic).hidden)

    def mark_of(self, topic):
        numbers = [number for number, each in self.decisions.items() if (each.subject, each.matter) == (topic, "mark")]
        return self.events.mark_of(topic, self.decided(topic, "mark"), max(numbers, default=0))

    def is_news(self, post):
        answer = self.decided(post, "is_news")
        return self.rejected_word not in text_of(post) if answer is None else answer
