from django.db import models
from django.utils import timezone


class ModelVersion(models.Model):
    """A trained model as arrays and JSON, with what it was trained on. It is whole before it can go live."""

    kind = models.CharField(max_length=20)  # "ranker" or "news"
    method = models.CharField(max_length=20)
    created_at = models.DateTimeField(default=timezone.now)
    live = models.BooleanField(default=False)
    trained_on = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    parameters = models.JSONField(default=dict)
    arrays = models.BinaryField(default=bytes)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind"], condition=models.Q(live=True), name="one_live_a_kind")]
