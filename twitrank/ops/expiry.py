"""Removes old posts that nobody has worked on, once or every day. It runs only when an admin asks."""

from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from twitrank.core.errors import UserError
from twitrank.core.plurals import counted
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks, key_pages
from twitrank.core.translation import gettext
from twitrank.jobs.models import Job
from twitrank.jobs.queue import RunAgain, cancel, enqueue
from twitrank.ops import tasks
from twitrank.people.models import User
from twitrank.posts.keys import key_at
from twitrank.posts.models import AccountVersion, Batch, Post
from twitrank.posts.protection import unprotected
from twitrank.posts.removal import remove_posts

MAX_DAYS = 36_500
_DAILY_KEY = "expire posts"
_AT_ONCE = 200


def preview_expiry(days: int) -> str:
    old = _posts_before(_cut_off(days))
    going = unprotected(old).count()
    kept = old.count() - going
    age = counted(days, "day")
    return gettext(
        "Posts older than {age}: {going:,} to remove, and {kept:,} to keep because editors worked on them.",
        age=age,
        going=going,
        kept=kept,
    )


def expire(progress: Progress, days: int, daily: bool = False) -> str:
    cut_off = _cut_off(days)
    old = _posts_before(cut_off)
    total, seen, removed = old.count(), 0, 0
    for keys in key_pages(old, _AT_ONCE):
        removed += remove_posts(keys)
        seen += len(keys)
        progress.report(seen, total, gettext("Removing old posts"))
    _forget_fetches_before(cut_off)
    age, kept = counted(days, "day"), seen - removed
    result = gettext(
        "Removed {posts} older than {age}, and kept {kept:,} that editors worked on.",
        posts=counted(removed, "post"),
        age=age,
        kept=kept,
    )
    if daily:
        raise RunAgain(timezone.now() + timedelta(days=1), result)
    return result


def _cut_off(days: int) -> datetime:
    if not 1 <= days <= MAX_DAYS:
        raise UserError(gettext("The age must be from 1 to {limit:,} days, not {days}.", limit=MAX_DAYS, days=days))
    return timezone.now() - timedelta(days=days)


def _posts_before(cut_off: datetime) -> QuerySet[Post]:
    return Post.objects.filter(pk__lt=key_at(cut_off))


def _forget_fetches_before(cut_off: datetime) -> None:
    """Their posts have just gone. The newest batch stays as its readers' bookmark, and so does an account's profile."""
    newest = Batch.objects.order_by("-pk").values("pk")[:1]
    batches = Batch.objects.filter(source=None, stored_at__lt=cut_off, pk__lt=newest)
    fetched = AccountVersion.objects.filter(origin=None)
    same_account = {name: OuterRef(name) for name in ("account", "source_id", "handle_key")}
    newer = fetched.filter(**same_account, seen_at__gt=OuterRef("seen_at"))
    profiles = fetched.filter(Exists(newer), seen_at__lt=cut_off).exclude(account__first_version=F("pk"))
    for rows in (batches, profiles):
        for keys in chunks(list(rows.values_list("pk", flat=True)), _AT_ONCE):
            rows.model.objects.filter(pk__in=keys).only("pk").delete()


def daily_expiry() -> Job | None:
    return Job.objects.active().filter(key=_DAILY_KEY, recurring=True).first()


def start_expiry(days: int, *, daily: bool, user: User) -> Job:
    """A daily rule replaces the one before it. A single run leaves the rule alone."""
    key = _DAILY_KEY if daily else f"expire posts once, {days} days"
    if daily and (earlier := Job.objects.active().filter(key=key).first()):
        cancel(earlier)
    title = gettext("Expire ungraded posts older than {days}", days=counted(days, "day")) + (
        gettext(", every day") if daily else ""
    )
    arguments = {"days": days, "daily": daily}
    return enqueue(tasks.expire, title=title, key=key, user=user, arguments=arguments, recurring=daily)
