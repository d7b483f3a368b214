"""The posts that may raise an alert: those that were stored for the first time, soon after they were written.

Alerting follows the store's batches. Retraining and regrouping leave none, and an archive's posts are old.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from ranking.beats.models import Bookmark
from ranking.news.models import Decision, NewsState, PendingPost
from twitrank.core import sql
from twitrank.posts.keys import key_at, key_range
from twitrank.posts.models import Batch, Post

FRESH_IN_A_FILE = timedelta(hours=1)
FRESH_IF_FETCHED = timedelta(hours=6)  # a fetch may be catching up after a rate limit or an outage
_AHEAD = timedelta(days=1)  # a time read in the wrong zone
_STALE_BATCH = timedelta(days=1)  # after no worker has run for so long, what waited is no longer news
_POSTS_A_TURN = 5000


class Arrivals(NamedTuple):
    stored_at: dict[int, datetime]  # by post
    last_batch: int
    has_more: bool


def place_bookmark(*, before_batch: int | None = None, before_decision: int | None = None) -> None:
    """If there is none: at what has just happened, or else after all that has."""
    if not Bookmark.objects.exists():
        last_batch = before_batch - 1 if before_batch else Batch.objects.aggregate(last=Max("pk"))["last"] or 0
        last_decision = before_decision - 1 if before_decision else Decision.objects.latest_id()
        Bookmark.objects.get_or_create(pk=1, defaults={"last_batch": last_batch, "last_decision": last_decision})


def arrivals_after(last_batch: int) -> Arrivals:
    """It stops before a batch whose fresh posts have yet to be scored."""
    state, oldest = NewsState.current(), timezone.now() - _STALE_BATCH
    batches = Batch.objects.filter(pk__gt=last_batch, pk__lte=state.last_batch).order_by("pk")
    recent = batches.filter(stored_at__gte=oldest, newest_key__gte=key_at(oldest - FRESH_IF_FETCHED))
    stored_at: dict[int, datetime] = {}
    for batch in recent.defer("rewritten").iterator(chunk_size=50):
        if len(stored_at) >= _POSTS_A_TURN:
            return Arrivals(stored_at, batch.pk - 1, has_more=True)
        keys = _fresh_keys(batch)
        if keys and (min(keys) < state.rescore_below or _any_is_waiting(keys)):
            return Arrivals(stored_at, batch.pk - 1, has_more=False)
        stored_at |= dict.fromkeys(_dated(keys), batch.stored_at)
    return Arrivals(stored_at, max(state.last_batch, last_batch), has_more=False)


def _fresh_keys(batch: Batch) -> list[int]:
    age = FRESH_IN_A_FILE if batch.source_id else FRESH_IF_FETCHED
    low, high = key_range(batch.stored_at - age, batch.stored_at + _AHEAD)
    return [key for key in Batch.unpack(batch.added) if low <= key <= high]


def _any_is_waiting(keys: list[int]) -> bool:
    condition, parameters = sql.among("post_id", keys)
    return bool(sql.select(f"SELECT 1 FROM {PendingPost._meta.db_table} WHERE {condition} LIMIT 1", parameters))


def _dated(keys: list[int]) -> list[int]:
    """A post that came without a time bears that of its import, however old it is."""
    condition, parameters = sql.among("id", keys)
    return [
        key for (key,) in sql.select(f"SELECT id FROM {Post._meta.db_table} WHERE {condition} AND dated", parameters)
    ]
