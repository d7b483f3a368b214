from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from judging.desk.signals import grade_saved
from ranking.registry import retraining
from ranking.registry.kinds import RANKER
from ranking.registry.models import ModelVersion


@receiver(grade_saved)
def wake_retraining(**_: Any) -> None:
    retraining.schedule_if_due()


@receiver(post_save, sender=ModelVersion)
def count_grades_afresh(instance: ModelVersion, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw and instance.kind == RANKER.key:
        retraining.count_from_now()
