"""Scores posts that are not stored, with the scorer and the grouping that feed the page."""

import gc
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone

from ranking.news.methods.stories import BATCH, NEIGHBOURS, StoryPost, describe, group
from ranking.news.scorer import Scorer, live_scorer
from ranking.news.unscored import describe_unscored
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.files.problems import BadRow
from twitrank.platforms.records import PostRecord, content_id
from twitrank.posts.formats import read_posts
from twitrank.text.languages import guess_language
from twitrank.text.unicode import clean_text

_BAD_ROWS_NAMED = 10


class Scored(NamedTuple):
    id: str
    is_news: int
    importance: float
    story: str  # the id of the story's earliest post


def score_file(path: Path, progress: Progress) -> list[Scored]:
    scorer = live_scorer()
    if scorer is None:
        raise UserError("There is no news model yet. Import posts and headlines, then run `twitrank train news`.")
    return score_records(list(_posts_in(path, progress)), scorer, progress)


def score_records(records: list[PostRecord], scorer: Scorer, progress: Progress) -> list[Scored]:
    """In time order, with undated posts dated now, as when stored. Every post gets a story, news or not."""
    now = timezone.now()
    records = sorted(records, key=lambda record: record.created_at or now)
    scores: list[tuple[int, float]] = []
    story_ids: list[int] = []
    recent: list[StoryPost] = []
    merged: dict[int, int] = {}
    unscored: Counter[str] = Counter()
    for start in range(0, len(records), BATCH):
        batch = records[start : start + BATCH]
        for record, prediction in zip(batch, scorer.score(batch), strict=True):
            scores.append((int(prediction.is_news), prediction.value) if prediction else (0, 0))
            if prediction is None:
                unscored[guess_language(record.text, record.language)] += 1
        arriving = [
            describe(key, (record.created_at or now).timestamp() / 3600, record.text)
            for key, record in enumerate(batch, start + 1)
        ]
        merged |= group(recent, arriving)
        story_ids += [story_post.story for story_post in arriving]
        recent = (recent + arriving)[-NEIGHBOURS:]
        gc.freeze()  # the model and the posts live to the end, and walking them took a tenth of the time
        progress.report(len(scores), len(records), "Scoring")
    if unscored:
        progress.log(f"{describe_unscored(unscored)} They are printed with 0 for both scores.")

    names: dict[int, str] = {}
    rows = []
    for record, score, story in zip(records, scores, story_ids, strict=True):
        while story in merged:
            story = merged[story]
        post_id = record.id or content_id(record)
        rows.append(Scored(post_id, *score, names.setdefault(story, post_id)))
    return rows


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
