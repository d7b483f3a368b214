from django.db import models
from django.urls import reverse
from django.utils import timezone

from ranking.learning.model_format import Saved, from_bytes
from ranking.registry.kinds import KINDS
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext, gettext_lazy

_COUNTED = (("grades", "grade"), ("queries", "query"), ("experts", "expert"), ("posts", "post"), ("marks", "mark"))


class ModelVersion(models.Model):
    """A trained model as arrays and JSON, with what it was trained on. It is whole before it can go live."""

    kind = models.CharField(max_length=20)  # a key of KINDS
    method = models.CharField(max_length=20)
    created_at = models.DateTimeField(default=timezone.now)
    automatic = models.BooleanField(default=False)  # no person asked for it
    live = models.BooleanField(default=False)
    went_live_at = models.DateTimeField(null=True)  # the last time, if ever
    trained_on = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    parameters = models.JSONField(default=dict)  # what is asked of it without loading it
    arrays = models.BinaryField(default=bytes)  # the model, in the format of `ranking.learning.model_format`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind"], condition=models.Q(live=True), name="one_live_a_kind")]

    def __str__(self) -> str:
        return f"{KINDS[self.kind].name} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse(KINDS[self.kind].report_page, args=[self.pk])

    def read_model(self) -> Saved:
        return from_bytes(self.arrays)

    @property
    def state(self) -> str:
        return gettext("Live") if self.live else gettext("Was live") if self.went_live_at else gettext("Held back")

    @property
    def data_summary(self) -> str:
        return ", ".join(counted(self.trained_on[name], noun) for name, noun in _COUNTED if name in self.trained_on)


class Retraining(models.Model):
    """One row: when the ranker trains again by itself."""

    enabled = models.BooleanField("Retrain by itself", default=True)
    after_grades = models.PositiveIntegerField(gettext_lazy("After this many new grades"), default=100)
    last_answer = models.BigIntegerField(default=0)  # the key of the last answer that was trained on or counted
    earlier_grades = models.PositiveIntegerField(default=0)  # those that are new, up to that answer

    @classmethod
    def current(cls) -> "Retraining":
        return cls.objects.filter(pk=1).first() or cls(pk=1)
