from typing import Any

from django.db.models import Exists, Subquery
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from ranking.beats import tasks
from ranking.beats.access import find_chosen
from ranking.beats.alerts.arrivals import place_bookmark
from ranking.beats.alerts.marks import MAY_BRING_A_MARK
from ranking.beats.models import Beat, Bookmark, DueBriefing, HeldAlert
from ranking.news.display.selection import BEAT_FINDERS
from ranking.news.models import Decision, NewsState
from ranking.news.signals import posts_scored
from twitrank.core.translation import gettext_lazy
from twitrank.jobs.queue import enqueue
from twitrank.posts.models import Batch
from twitrank.posts.signals import posts_stored

BEAT_FINDERS.append(find_chosen)


def _wake() -> None:
    enqueue(tasks.alert, title=gettext_lazy("Raise the beats’ alerts"), key="beat alerts")


@receiver(posts_stored)
def start_reading_after_a_restore(batch: Batch, **kwargs: Any) -> None:
    if Beat.objects.filter(~Exists(Bookmark.objects.all())).exists():
        place_bookmark(before_batch=batch.pk)


@receiver(posts_scored)
def wake_for_new_posts(**kwargs: Any) -> None:
    behind = Bookmark.objects.filter(last_batch__lt=Subquery(NewsState.objects.values("last_batch")))
    if behind.filter(Exists(Beat.objects.all())).exists():
        _wake()


@receiver(post_save, sender=Decision)
def wake_for_a_mark(instance: Decision, **kwargs: Any) -> None:
    if instance.action in MAY_BRING_A_MARK and Beat.objects.exists():
        place_bookmark(before_decision=instance.pk)
        _wake()


@receiver(post_save, sender=Beat)
def apply_new_settings(instance: Beat, **kwargs: Any) -> None:
    place_bookmark()
    if HeldAlert.objects.filter(alert__beat=instance).update(until=timezone.now()):
        _wake()
    if due_at := DueBriefing.plan(instance, after=timezone.now()):
        enqueue(tasks.brief, title=gettext_lazy("Send the daily briefings"), key="daily briefings", at=due_at)
