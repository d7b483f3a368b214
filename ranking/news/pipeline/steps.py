"""Detects, sorts and groups stored posts, newest first.

A step reads and computes outside any transaction, then saves in small pieces. A post leaves the backlog in the
transaction that saves its result, so a step may be killed, or run twice at once, and each post still counts once.
"""

import gc
import time
from weakref import WeakSet

from django.utils import timezone

from ranking.news.methods.stories import BATCH, NEIGHBOURS
from ranking.news.models import NewsState, PendingPost, Report
from ranking.news.pipeline import backlog
from ranking.news.pipeline.neighbours import group_outcomes
from ranking.news.pipeline.outcomes import outcomes_of
from ranking.news.pipeline.storage import save
from ranking.news.scorer import Scorer, live_scorer
from ranking.news.signals import posts_scored
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain

_SECONDS_A_TURN = 2
_SMALLEST_STEP = 300

_frozen: WeakSet[Scorer] = WeakSet()


def score_new_posts(progress: Progress) -> str:
    """The job. It gives way every few seconds, so that fetching goes on while an archive is scored."""
    started, done = time.monotonic(), progress.checkpoint.get("done", 0)
    while taken := step():
        done = progress.checkpoint["done"] = done + taken
        progress.report(done)
        if time.monotonic() - started > _SECONDS_A_TURN:
            raise RunAgain(timezone.now(), gettext("Scored {done:,} posts so far, newest first.", done=done))
    return gettext("Scored {done:,} posts.", done=done)


def catch_up(progress: Progress) -> int:
    """Score all that is waiting, here and now. Returns the number of posts."""
    done = 0
    while taken := step():
        done += taken
        progress.report(done, message=gettext("Finding the news"))
    return done


def step() -> int:
    """Deal with the newest waiting posts, and return their number: 0 when nothing is left."""
    scorer = live_scorer()
    size = BATCH
    backlog.start_over_if_new(scorer.version)
    if just_stored := backlog.add_stored():
        size = min(max(just_stored, _SMALLEST_STEP), BATCH)  # a few live posts do not wait for a full batch
    backlog.add_older(size)
    while not PendingPost.objects.exists() and NewsState.current().rescore_below:
        backlog.add_older(size)  # a stretch of erased posts queues nothing
    stamps = _within_one_neighbourhood(backlog.newest(size))
    if stamps:
        outcomes = outcomes_of(stamps, scorer)
        if scorer not in _frozen:
            _freeze_model(scorer)
        save(outcomes, group_outcomes(outcomes))
    posts_scored.send(NewsState)
    return len(stamps)


def _freeze_model(scorer: Scorer) -> None:
    """After its first use has loaded its word lists. Walking them for garbage takes 200 ms, maybe in a transaction."""
    _frozen.add(scorer)
    gc.collect()
    gc.freeze()


def _within_one_neighbourhood(stamps: dict[int, int]) -> dict[int, int]:
    """Posts scattered through a large archive are taken a stretch at a time, so that each meets its own neighbours."""
    if not stamps:
        return stamps
    between = Report.objects.filter(pk__gte=min(stamps), pk__lte=max(stamps)).order_by("-pk")
    floor = next(iter(between.values_list("pk", flat=True)[NEIGHBOURS // 3 :][:1]), 0)
    return {key: stamp for key, stamp in stamps.items() if key >= floor}
