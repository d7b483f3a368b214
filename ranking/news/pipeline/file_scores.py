"""Scores posts that are not stored, with the scorer and the grouping that feed the page."""

import gc
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone

from ranking.news.methods.events import KnownEvents, group_events
from ranking.news.methods.model import Prediction
from ranking.news.methods.priority import Arrival, priorities
from ranking.news.methods.stories import BATCH, NEIGHBOURS, group
from ranking.news.methods.story_posts import StoryPost, describe
from ranking.news.scorer import Scorer, live_scorer
from ranking.news.unscored import describe_unscored
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext
from twitrank.files.problems import BadRow
from twitrank.files.reading import Reading
from twitrank.platforms.records import PostRecord, content_id
from twitrank.posts.formats import read_posts
from twitrank.text.clustering import successor
from twitrank.text.languages import guess_language
from twitrank.text.markup import opens_as_repost
from twitrank.text.unicode import clean_text


class Scored(NamedTuple):
    id: str
    is_news: int
    importance: float
    story: str  # the id of the story's earliest post
    probability: float
    event: str  # the id of the event's earliest post
    priority: float


def score_file(path: Path, progress: Progress) -> list[Scored]:
    return score_records(list(_posts_in(path, progress)), live_scorer(), progress)


def score_records(records: list[PostRecord], scorer: Scorer, progress: Progress) -> list[Scored]:
    """In time order, with undated posts dated now, as when stored. News or not, each gets a story and an event."""
    now = timezone.now()
    records = sorted(records, key=lambda record: record.created_at or now)
    predictions: list[Prediction | None] = []
    arrivals: list[Arrival] = []
    groups = _Groups()
    unscored: Counter[str] = Counter()
    for batch in chunks(records, BATCH):
        arriving = []
        for record, prediction in zip(batch, scorer.score(batch), strict=True):
            predictions.append(prediction)
            post = describe(len(predictions), (record.created_at or now).timestamp() / 3600, record.text)
            author = record.author.lower() or record.author_id
            post.author, post.is_news = zlib.crc32(author.encode()), bool(prediction and prediction.is_news)
            arriving.append(post)
            if prediction is None:
                unscored[guess_language(record.text, record.language)] += 1
            else:
                is_repost = bool(record.repost_of) or opens_as_repost(record.text)
                arrivals.append(
                    Arrival(post.hours, author, is_repost, post.terms, prediction.urgency, prediction.importance)
                )
        groups.add(arriving)
        gc.freeze()  # the model and the posts live to the end, and walking them took a tenth of the time
        progress.report(len(predictions), len(records), gettext("Scoring"))
    if unscored:
        progress.log(
            gettext(
                "{unscored} They are printed with 0 for every score.",
                unscored=describe_unscored(unscored),
            )
        )

    story_names: dict[int, str] = {}
    event_names: dict[int, str] = {}
    rows, priority = [], iter(priorities(arrivals))
    for record, prediction, (story, event) in zip(records, predictions, groups, strict=True):
        post_id = record.id or content_id(record)
        story_name, event_name = story_names.setdefault(story, post_id), event_names.setdefault(event, post_id)
        if prediction:
            is_news, probability, value = int(prediction.is_news), prediction.probability, prediction.value
            rows.append(Scored(post_id, is_news, value, story_name, probability, event_name, next(priority)))
        else:
            rows.append(Scored(post_id, 0, 0, story_name, 0, event_name, 0))
    return rows


class _Groups:
    """The stories and events of posts that are added in time order."""

    def __init__(self) -> None:
        self.stories: list[int] = []  # of each post, when it was added
        self.recent: list[StoryPost] = []
        self.recent_news: list[StoryPost] = []
        self.events, self.new_ids = KnownEvents(), count(1)
        self.merged_stories: dict[int, int] = {}
        self.merged_events: dict[int, int] = {}

    def add(self, arriving: list[StoryPost]) -> None:
        merged = group(self.recent, arriving)
        for post in self.recent_news if merged else ():
            post.story = merged.get(post.story, post.story)
        self.merged_stories |= merged
        event_of = self.events.of_story  # which grouping keeps up to date only for news
        for story in event_of.keys() & {post.story for post in arriving}:
            event_of[story] = successor(event_of[story], self.merged_events)
        self.merged_events |= group_events(self.recent_news, arriving, self.events, self.new_ids)
        self.stories += [post.story for post in arriving]
        self.recent = (self.recent + arriving)[-NEIGHBOURS:]
        self.recent_news = (self.recent_news + [post for post in arriving if post.is_news])[-NEIGHBOURS:]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Each post's story and event, after every merge."""
        for story in self.stories:
            story = successor(story, self.merged_stories)
            yield story, successor(self.events.of_story[story], self.merged_events)


def _posts_in(path: Path, progress: Progress) -> Iterator[PostRecord]:
    reading, posts = Reading(), 0
    for record in read_posts(path, reading=reading):
        if isinstance(record, PostRecord):
            record.text = clean_text(record.text)
            posts += 1
            yield record
        elif isinstance(record, BadRow):
            reading.leave_out(record.file, record.line, record.cause)
    for cause in reading.causes:
        progress.log(str(cause))
    if not posts:
        raise UserError(gettext("{path} holds no posts that can be read.", path=path))
