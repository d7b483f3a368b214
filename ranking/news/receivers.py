from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.dispatch import receiver
from django.utils import timezone

from judging.sources.follows import follow_accounts
from ranking.inbox.withholding import withhold
from ranking.news import stories, tasks
from ranking.news.decisions import memberships
from ranking.news.models import Event, Expert, ImportanceRating, Membership, NewsLabel, Report
from ranking.news.pipeline import backlog
from ranking.registry.kinds import NEWS
from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_went_live
from twitrank.core.translation import gettext_lazy
from twitrank.jobs.queue import enqueue
from twitrank.posts.models import Account, Batch, Post
from twitrank.posts.protection import protect_posts
from twitrank.posts.signals import posts_erased, posts_stored

# Long enough for a post to be scored before its own author's classifier has read it.
UPDATE_DELAY = timedelta(seconds=15)

protect_posts(NewsLabel.objects.all())
protect_posts(ImportanceRating.objects.all())
protect_posts(Membership.objects.filter(story__in_force=True))
protect_posts(Membership.objects.filter(story__event__in_force=True))

withhold(Exists(Event.objects.filter(pk=OuterRef("event"), hidden=True)))
withhold(Exists(Report.objects.filter(pk=OuterRef("post"), story__hidden=True)))


@receiver([posts_stored, model_went_live])
def wake_the_pipeline(**kwargs: Any) -> None:
    backlog.wake()


@receiver(posts_erased)
def forget_erased_posts(keys: Sequence[int], **kwargs: Any) -> None:
    memberships.fill_fingerprints(keys)
    stories.withdraw(keys)
    backlog.clear(keys, unscored={})


@receiver(posts_stored)
def wake_experts_who_posted(batch: Batch, **kwargs: Any) -> None:
    behind = Expert.objects.filter(version__live=True, newest_key__lt=batch.newest_key)
    accounts = set(behind.values_list("account", flat=True))
    if not accounts:
        return
    authors = Post.objects.filter(pk__in=batch.fresh_keys).values_list("account", flat=True)
    if not accounts.isdisjoint(authors):
        at = timezone.now() + UPDATE_DELAY
        enqueue(tasks.update_experts, title=gettext_lazy("Update the experts"), key="update experts", at=at)


@receiver(model_went_live)
def follow_the_experts(kind: str, version: ModelVersion | None, **kwargs: Any) -> None:
    if kind == NEWS.key:
        follow_accounts(Account.objects.filter(pk__in=Expert.objects.filter(version=version).values("account")))
