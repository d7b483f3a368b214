from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from judging.sources.follows import follow_accounts
from ranking.news import tasks
from ranking.news.models import Expert
from ranking.news.training.bans import banned_experts
from ranking.registry.kinds import NEWS
from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_going_live, model_went_live
from twitrank.core.errors import UserError
from twitrank.jobs.queue import enqueue
from twitrank.posts.models import Account, Batch, Post
from twitrank.posts.signals import posts_stored

# Long enough for a post to be scored before its own author's classifier has read it.
UPDATE_DELAY = timedelta(seconds=15)


@receiver(posts_stored)
def wake_experts_who_posted(batch: Batch, **kwargs: Any) -> None:
    behind = Expert.objects.filter(version__live=True, newest_key__lt=batch.newest_key)
    accounts = set(behind.values_list("account", flat=True))
    if accounts and not accounts.isdisjoint(
        Post.objects.filter(pk__in=batch.fresh_keys).values_list("account", flat=True)
    ):
        at = timezone.now() + UPDATE_DELAY
        enqueue(tasks.update_experts, title="Update the experts", key="update experts", at=at)


@receiver(model_going_live)
def refuse_banned_experts(version: ModelVersion, **kwargs: Any) -> None:
    if banned := banned_experts(version):
        raise UserError(
            f"This model cannot go live: it learned from {', '.join(banned.values())}, which an admin has banned. "
            "Train again, or lift the ban on the Experts page."
        )


@receiver(model_went_live)
def follow_the_experts(kind: str, version: ModelVersion | None, **kwargs: Any) -> None:
    if kind == NEWS.key:
        follow_accounts(Account.objects.filter(pk__in=Expert.objects.filter(version=version).values("account")))
