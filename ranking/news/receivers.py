from collections.abc import Collection, Sequence
from typing import Any

from django.dispatch import receiver

from ranking.marks import Mark, marks_wanted
from ranking.news import stories
from ranking.news.decisions import memberships
from ranking.news.decisions.marks import marks_of
from ranking.news.models import ImportanceRating, Membership, NewsMark
from ranking.news.pipeline import backlog
from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_went_live
from twitrank.posts.protection import protect_posts
from twitrank.posts.signals import posts_erased, posts_stored

protect_posts(NewsMark.objects.all())
protect_posts(ImportanceRating.objects.all())
protect_posts(Membership.objects.filter(story__in_force=True))


@receiver([posts_stored, model_went_live])
def wake_the_pipeline(**kwargs: Any) -> None:
    if ModelVersion.objects.filter(kind="news", live=True).exists():
        backlog.wake()


@receiver(posts_erased)
def forget_erased_posts(keys: Sequence[int], **kwargs: Any) -> None:
    memberships.fill_fingerprints(keys)
    stories.withdraw(keys)
    backlog.clear(keys, unscored={})


@receiver(marks_wanted)
def tell_marks(keys: Collection[int], **kwargs: Any) -> dict[int, Mark]:
    return marks_of(keys)
