"""Removes old posts that nobody graded, once or every day. It runs only when an admin asks."""

from datetime import datetime, timedelta

from django.utils import timezone

from twitrank.errors import UserError
from twitrank.jobs.models import Job
from twitrank.jobs.queue import RunAgain, cancel, enqueue
from twitrank.people.models import User
from twitrank.posts import tasks
from twitrank.posts.keys import key_at
from twitrank.posts.models import Batch, Post
from twitrank.posts.removal import remove_posts
from twitrank.progress import Progress
from twitrank.sql import chunks

MAX_DAYS = 36_500
_KEY = "expire posts"
_POSTS_AT_ONCE = 200


def expire(progress: Progress, days: int, daily: bool = False) -> str:
    if not 1 <= days <= MAX_DAYS:
        raise UserError(f"The age must be from 1 to {MAX_DAYS:,} days, not {days}.")
    cut_off = timezone.now() - timedelta(days=days)
    # A deleted post's row is what keeps a later file from bringing it back.
    keys_in_order = (
        Post.objects.filter(pk__lt=key_at(cut_off), deleted=False).order_by("pk").values_list("pk", flat=True)
    )
    total, seen, removed, last = keys_in_order.count(), 0, 0, -1
    while keys := list(keys_in_order.filter(pk__gt=last)[:_POSTS_AT_ONCE]):
        removed += remove_posts(keys)
        seen, last = seen + len(keys), keys[-1]
        progress.report(seen, total, "Removing old posts")
    _forget_fetches_before(cut_off)
    result = f"Removed {removed:,} posts older than {days:,} days, and kept {seen - removed:,} that editors worked on."
    if daily:
        raise RunAgain(timezone.now() + timedelta(days=1), result)
    return result


def _forget_fetches_before(cut_off: datetime) -> None:
    """Their posts have just gone. An import's batches stay for its undo, and the newest as its readers' bookmark."""
    newest = Batch.objects.order_by("-pk").values("pk")[:1]
    spent = Batch.objects.filter(source=None, stored_at__lt=cut_off, pk__lt=newest)
    for keys in chunks(list(spent.values_list("pk", flat=True)), _POSTS_AT_ONCE):
        Batch.objects.filter(pk__in=keys).only("pk").delete()


def expiry_job() -> Job | None:
    return Job.objects.active().filter(key=_KEY).first()


def start_expiry(days: int, *, daily: bool, user: User) -> Job:
    if earlier := expiry_job():
        cancel(earlier)
    title = f"Expire ungraded posts older than {days:,} days" + (", every day" if daily else "")
    arguments = {"days": days, "daily": daily}
    return enqueue(
        tasks.expire,
        title=title,
        key=_KEY,
        user=user,
        arguments=arguments,
        recurring=daily,
    )
