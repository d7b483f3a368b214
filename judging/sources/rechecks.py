"""Reading fetched posts again: for counts that have settled, and to follow deletions."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from judging.queries.models import Candidate
from judging.sources.connections import wake
from judging.sources.fetches import require_usable
from judging.sources.models import Recheck
from judging.sources.storage import CANDIDATE_CHECK_INTERVAL, store_fetched
from twitrank.core.progress import Progress
from twitrank.core.sql import key_pages
from twitrank.core.translation import gettext
from twitrank.platforms.client import Client
from twitrank.platforms.errors import Outage, Rejected
from twitrank.platforms.records import Deletion

# Erasing cannot be undone, so a post that is merely absent from a reply must be absent again this much later.
CONFIRM_ABSENCE_AFTER = timedelta(hours=1)
RETRY_REFUSED_AFTER = timedelta(days=1)
RETRY_FAILED_AFTER = timedelta(hours=1)


def fetched_posts(platform: str) -> QuerySet[Recheck]:
    return Recheck.objects.filter(platform=platform)


def recheck_everything(progress: Progress, platform: str) -> str:
    """A job: make every fetched post due now. Imported posts are left alone, since their ids may be anything."""
    require_usable(platform)
    count = 0
    for batch in key_pages(fetched_posts(platform), 1000):
        count += Recheck.objects.filter(pk__in=batch, missed=False).update(due_at=timezone.now())
        progress.report(count)
    wake(platform)
    return gettext("{count:,} posts will be read again.", count=count)


def recheck_due_posts(client: Client) -> int:
    """One batch. Returns how many posts it had."""
    now = timezone.now()
    due = fetched_posts(client.name).filter(due_at__lte=now).select_related("post").order_by("due_at")
    rechecks = list(due[: client.refresh_size])
    rows = Recheck.objects.filter(pk__in=[recheck.pk for recheck in rechecks])
    if alive := [recheck for recheck in rechecks if not recheck.post.deleted]:
        try:
            page = client.refresh([recheck.reference for recheck in alive])
        except Rejected:
            return rows.update(due_at=now + RETRY_REFUSED_AFTER)
        except Outage:
            rows.update(due_at=now + RETRY_FAILED_AFTER)  # one of these posts may be the cause
            raise
        confirmed = [each for each in alive if each.missed and each.reference in page.missing]
        store_fetched(
            [*page.records, *(Deletion(client.name, each.post.source_id) for each in confirmed)], page.references
        )
        graded = set(Candidate.objects.filter(post__in=[each.pk for each in alive]).values_list("post", flat=True))
        for recheck in alive:
            recheck.missed = recheck.reference in page.missing
            settles_at = recheck.post.created_at + settings.COUNTS_SETTLE_AFTER
            if recheck.missed:
                recheck.due_at = now + CONFIRM_ABSENCE_AFTER
            elif settles_at > now:
                recheck.due_at = settles_at
            else:
                recheck.due_at = now + CANDIDATE_CHECK_INTERVAL if recheck.pk in graded else None
        Recheck.objects.bulk_update(alive, ["missed", "due_at"])
    rows.filter(post__deleted=True).delete()
    return len(rechecks)
