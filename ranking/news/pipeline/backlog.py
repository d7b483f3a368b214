"""The queue of posts to score: those just stored, those an editor answered for, and all of them for a new model."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence

from django.db.models import BigIntegerField, Max, Model, Q, QuerySet, Value
from django.utils import timezone

from ranking.news import tasks
from ranking.news.models import DoubtfulPost, NewsState, PendingPost, UnscoredPost
from ranking.news.starter import fingerprint
from ranking.news.stories import writing
from twitrank.core import sql
from twitrank.core.translation import gettext_lazy
from twitrank.jobs.models import CLAIMED, SLOW, Job
from twitrank.jobs.queue import enqueue
from twitrank.posts.models import Batch, Post

_BATCHES_A_TRANSACTION = 4
_LONG = 20_000  # posts; fewer are scored before a second worker would have loaded the model
_QUEUED_AT_ONCE = 10_000
_SECOND_JOB = "news-pipeline-oldest"


def wake() -> None:
    enqueue(tasks.score_posts, title=gettext_lazy("Find the news in new posts"), key="news-pipeline")


def wake_second_worker() -> None:
    if is_worth_sharing():
        enqueue(tasks.score_oldest, title=gettext_lazy("Find the news in the oldest posts"), key=_SECOND_JOB)


def is_worth_sharing() -> bool:
    """Whether many posts wait, and the worker for slow jobs has nothing else to do."""
    unqueued = Post.objects.filter(pk__lt=NewsState.current().rescore_below)
    slow_jobs = Job.objects.filter(Q(state__in=CLAIMED) | Q(next_run_at__lte=timezone.now()), queue=SLOW)
    is_long = PendingPost.objects.all()[_LONG:].exists() or unqueued[_LONG:].exists()
    return is_long and not slow_jobs.exclude(key=_SECOND_JOB).exists()


def add(posts: QuerySet[Post]) -> None:
    """Inside `writing()`. One statement, as building a model instance a post would cost more than scoring it."""
    rows = posts.filter(deleted=False).values_list("pk", Value(secrets.randbits(31)))
    select, parameters = rows.query.sql_with_params()
    sql.execute(
        f"INSERT INTO {PendingPost._meta.db_table} (post_id, stamp) {select} "
        "ON CONFLICT (post_id) DO UPDATE SET stamp = excluded.stamp",
        parameters,
    )


def rescore(posts: QuerySet[Post]) -> None:
    """Inside `writing()`: for posts whose place on the page may have changed with an editor's decision."""
    if posts.exists():
        add(posts)
        wake()


def wake_if_the_starter_is_new() -> None:
    if NewsState.current().starter != fingerprint() and Post.objects.exists():
        wake()


def start_over_if_new(version: int | None) -> None:
    """A new model, or a new release's starter, scores every post. Old scores stay until each is replaced."""
    state = NewsState.current()
    if (state.version, state.starter) != (version, fingerprint()):
        with writing():
            last_batch = Batch.objects.aggregate(last=Max("pk"))["last"] or 0
            everything = BigIntegerField.MAX_BIGINT
            NewsState.change(version=version, starter=fingerprint(), last_batch=last_batch, rescore_below=everything)


def add_stored() -> int:
    """Queue the posts that were stored since the last call, and return their number."""
    added = 0
    waiting = Batch.objects.filter(pk__gt=NewsState.current().last_batch).order_by("pk")
    for some in sql.chunks(waiting.values_list("pk", flat=True), _BATCHES_A_TRANSACTION):
        keys = [
            key for batch in Batch.objects.filter(pk__in=some).only("added", "rewritten") for key in batch.fresh_keys
        ]
        with writing():
            if keys:
                add(Post.objects.filter(pk__in=keys))
            NewsState.change(last_batch=some[-1])
        added += len(keys)
    return added


def add_older(count: int) -> None:
    """Queue the next posts that an earlier model scored, once fewer than `count` newer ones are waiting."""
    below = NewsState.current().rescore_below
    if below and not PendingPost.objects.filter(pk__gte=below)[count - 1 :].exists():
        _add_below(below, count)


def add_all_older() -> None:
    while below := NewsState.current().rescore_below:
        _add_below(below, _QUEUED_AT_ONCE)


def _add_below(below: int, count: int) -> None:
    older = Post.objects.filter(pk__lt=below)
    lowest = next(iter(older.order_by("-pk").values_list("pk", flat=True)[count - 1 : count]), 0)
    with writing():
        if NewsState.objects.filter(rescore_below=below).update(rescore_below=lowest):
            add(older.filter(pk__gte=lowest))


def newest(count: int) -> dict[int, int]:
    """Keys with their stamps, newest first."""
    return dict(PendingPost.objects.order_by("-pk").values_list("pk", "stamp")[:count])


def oldest(count: int) -> dict[int, int]:
    return dict(PendingPost.objects.order_by("pk").values_list("pk", "stamp")[:count])


def stamps_of(keys: Sequence[int]) -> dict[int, int]:
    return dict(sql.select(*_for_rows("SELECT post_id, stamp", PendingPost, keys)))


def clear(keys: Sequence[int], unscored: Mapping[int, str]) -> None:
    """Inside `writing()`: forget that posts were waiting, doubtful or unscored, and note those now left unscored."""
    before = Counter(language for (language,) in sql.select(*_for_rows("SELECT language", UnscoredPost, keys)))
    for model in (PendingPost, DoubtfulPost, UnscoredPost):
        sql.execute(*_for_rows("DELETE", model, keys))
    sql.insert_rows(UnscoredPost, ("post", "language"), list(unscored.items()))
    if before or unscored:
        NewsState.change(unscored=Counter(NewsState.current().unscored) + Counter(unscored.values()) - before)


def _for_rows(verb: str, model: type[Model], keys: Sequence[int]) -> tuple[str, list[str]]:
    """Plain SQL, since saving asks for every few dozen posts."""
    wanted, parameters = sql.among("post_id", keys)
    return f"{verb} FROM {model._meta.db_table} WHERE {wanted}", parameters
