"""Scores posts that are not stored, with the scorer and the grouping that feed the page."""

import gc
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone

from ranking.news.methods.events import group_events
from ranking.news.methods.model import Prediction
from ranking.news.methods.priority import Arrival, priorities
from ranking.news.methods.stories import BATCH, NEIGHBOURS, StoryPost, describe, group
from ranking.news.scorer import Scorer, live_scorer
from ranking.news.unscored import describe_unscored
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.files.problems import BadRow
from twitrank.platforms.records import PostRecord, content_id
from twitrank.posts.formats import read_posts
from twitrank.text.languages import guess_language
from twitrank.text.markup import opens_as_repost
from twitrank.text.unicode import clean_text

_BAD_ROWS_NAMED = 10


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
    """In time order, with undated posts dated now, as when stored. Every post gets a story, news or not."""
    now = timezone.now()
    records = sorted(records, key=lambda record: record.created_at or now)
    predictions: list[Prediction | None] = []
    event_of: dict[int, int] = {}
    story_ids: list[int] = []
    arrivals: list[Arrival] = []
    recent: list[StoryPost] = []
    merged: dict[int, int] = {}
    unscored: Counter[str] = Counter()
    for start in range(0, len(records), BATCH):
        batch = records[start : start + BATCH]
        for record, prediction in zip(batch, scorer.score(batch), strict=True):
            predictions.append(prediction)
            if prediction is None:
                unscored[guess_language(record.text, record.language)] += 1
        arriving = [
            describe(key, (record.created_at or now).timestamp() / 3600, record.text)
            for key, record in enumerate(batch, start + 1)
        ]
        arrivals += [
            _arrival(record, story_post, prediction)
            for record, story_post, prediction in zip(batch, arriving, predictions[start:], strict=True)
            if prediction
        ]
        merged |= group(recent, arriving)
        group_events(recent, arriving)
        event_of |= {story_post.story: story_post.event for story_post in arriving}
        story_ids += [story_post.story for story_post in arriving]
        recent = (recent + arriving)[-NEIGHBOURS:]
        gc.freeze()  # the model and the posts live to the end, and walking them took a tenth of the time
        progress.report(len(predictions), len(records), "Scoring")
    if unscored:
        progress.log(f"{describe_unscored(unscored)} They are printed with 0 for every score.")

    names: dict[int, str] = {}
    event_names: dict[int, str] = {}
    rows, priority = [], iter(priorities(arrivals))
    for record, prediction, story in zip(records, predictions, story_ids, strict=True):
        while story in merged:
            story = merged[story]
        post_id = record.id or content_id(record)
        story_name, event_name = names.setdefault(story, post_id), event_names.setdefault(event_of[story], post_id)
        if prediction:
            is_news, probability, value = int(prediction.is_news), prediction.probability, prediction.value
            rows.append(Scored(post_id, is_news, value, story_name, probability, event_name, next(priority)))
        else:
            rows.append(Scored(post_id, 0, 0, story_name, 0, event_name, 0))
    return rows


def _arrival(record: PostRecord, story_post: StoryPost, prediction: Prediction) -> Arrival:
    author = record.author.lower() or record.author_id
    is_repost = bool(record.repost_of) or opens_as_repost(record.text)
    importance = prediction.probability * prediction.importance
    return Arrival(story_post.hours, author, is_repost, story_post.terms, prediction.urgency, importance)


def _posts_in(path: Path, progress: Progress) -> Iterator[PostRecord]:
    bad_rows, posts = 0, 0
    for record in read_posts(path):
        if isinstance(record, PostRecord):
            record.text = clean_text(record.text)
            posts += 1
            yield record
        elif isinstance(record, BadRow):
            bad_rows += 1
            if bad_rows <= _BAD_ROWS_NAMED:
                progress.log(f"Skipped {record}")
    if bad_rows > _BAD_ROWS_NAMED:
        progress.log(f"Skipped {bad_rows - _BAD_ROWS_NAMED:,} more rows.")
    if not posts:
        raise UserError(f"{path} holds no posts that can be read.")
