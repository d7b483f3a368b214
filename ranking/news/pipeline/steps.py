"""Detects, sorts and groups stored posts, newest first.

A step reads and computes outside any transaction, then saves in small pieces. A post leaves the backlog in the
transaction that saves its result, so a step may be killed, or run twice at once, and each post still counts once.
A second worker takes a long backlog from its other end, and leaves before the two would meet.
"""

import gc
import time
from collections.abc import Callable
from operator import attrgetter
from weakref import WeakSet

from django.utils import timezone

from ranking.news.methods.stories import BATCH, NEIGHBOURS
from ranking.news.models import NewsState, PendingPost, Report
from ranking.news.pipeline import backlog
from ranking.news.pipeline.neighbours import group_outcomes
from ranking.news.pipeline.outcomes import PostOutcome, outcomes_of
from ranking.news.pipeline.storage import save
from ranking.news.scorer import Scorer, live_scorer
from ranking.news.signals import posts_scored
from twitrank.core.connection_settings import lazy_commits
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext, gettext_lazy, ngettext
from twitrank.jobs.queue import RunAgain

_SECONDS_A_TURN = 2
_SMALLEST_STEP = 300
_BATCHES_A_STEP = 5  # at most

_frozen: WeakSet[Scorer] = WeakSet()


def score_new_posts(progress: Progress) -> str:
    try:
        return _take_a_turn(progress, step, gettext_lazy("Scored {done:,} posts so far, newest first."))
    except RunAgain:
        backlog.wake_second_worker()
        raise


def score_oldest_posts(progress: Progress) -> str:
    return _take_a_turn(progress, _step_from_oldest, gettext_lazy("Scored {done:,} posts so far, oldest first."))


def _take_a_turn(progress: Progress, take_step: Callable[[], int], so_far: str) -> str:
    """A job gives way every few seconds, so that fetching goes on while an archive is scored."""
    started, done = time.monotonic(), progress.checkpoint.get("done", 0)
    with lazy_commits():
        while taken := take_step():
            done = progress.checkpoint["done"] = done + taken
            progress.report(done)
            if time.monotonic() - started > _SECONDS_A_TURN:
                raise RunAgain(timezone.now(), so_far.format(done=done))
    return ngettext("Scored {count:,} post.", "Scored {count:,} posts.", done)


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
    size = _BATCHES_A_STEP * BATCH
    backlog.start_over_if_new(scorer.version)
    if just_stored := backlog.add_stored():
        size = min(max(just_stored, _SMALLEST_STEP), size)  # a few live posts do not wait for a full step
    backlog.add_older(size)
    while not PendingPost.objects.exists() and NewsState.current().rescore_below:
        backlog.add_older(size)  # a stretch of erased posts queues nothing
    return _score(backlog.newest(size), scorer, "-pk")


def _step_from_oldest() -> int:
    if not backlog.is_worth_sharing():
        return 0
    backlog.add_all_older()
    # The stamps come before the model, so that a model that goes live meanwhile voids these scores.
    return _score(backlog.oldest(_BATCHES_A_STEP * BATCH), live_scorer(), "pk")


def _score(stamps: dict[int, int], scorer: Scorer, order: str) -> int:
    """Grouping costs much however few posts it is given, so where little is news, several batches go together."""
    outcomes: list[PostOutcome] = []
    for batch in chunks(_within_one_neighbourhood(stamps, order).items(), BATCH):
        outcomes += outcomes_of(dict(batch), scorer)
        if sum(outcome.story_post is not None for outcome in outcomes) > BATCH / 2:
            break
    if outcomes:
        if scorer not in _frozen:
            _freeze_model(scorer)
        outcomes.sort(key=attrgetter("key"))
        save(outcomes, group_outcomes(outcomes))
    posts_scored.send(NewsState)
    return len(outcomes)


def _freeze_model(scorer: Scorer) -> None:
    """After its first use has loaded its word lists. Walking them for garbage takes 200 ms, maybe in a transaction."""
    _frozen.add(scorer)
    gc.collect()
    gc.freeze()


def _within_one_neighbourhood(stamps: dict[int, int], order: str) -> dict[int, int]:
    """Posts scattered through a large archive are taken a stretch at a time, so that each meets its own neighbours."""
    if not stamps:
        return stamps
    between = Report.objects.filter(pk__gte=min(stamps), pk__lte=max(stamps)).order_by(order)
    for end in between.values_list("pk", flat=True)[NEIGHBOURS // 3 :][:1]:
        low, high = sorted((next(iter(stamps)), end))
        return {key: stamp for key, stamp in stamps.items() if low <= key <= high}
    return stamps
