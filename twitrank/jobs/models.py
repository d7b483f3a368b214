from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from twitrank.core.translation import gettext_lazy

QUICK = "quick"  # fetching and scoring, which must never wait for training
SLOW = "slow"
QUEUES = (QUICK, SLOW)  # those that workers take
# Jobs that only wait on another server. The schedule runs each in a thread: at once, and with none held up by another.
OUTGOING = "outgoing"


class JobState(models.TextChoices):
    WAITING = "waiting", gettext_lazy("Waiting")
    RUNNING = "running", gettext_lazy("Running")
    STOPPING = "stopping", gettext_lazy("Stopping")  # cancelled, but its worker has yet to notice
    DONE = "done", gettext_lazy("Done")
    FAILED = "failed", gettext_lazy("Failed")
    CANCELLED = "cancelled", gettext_lazy("Cancelled")


CLAIMED = (JobState.RUNNING, JobState.STOPPING)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(next_run_at__isnull=False)

    def due(self) -> "JobQuerySet":
        """Waiting jobs whose time has come, and running ones whose worker has gone silent."""
        return self.filter(next_run_at__lte=timezone.now()).order_by("next_run_at", "pk")


class Job(models.Model):
    """The record of background work. A job runs at least once, so its task must be safe to run twice."""

    State = JobState

    title = models.TextField()
    task = models.CharField(max_length=200)  # its name in `registry`
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, default=QUICK)
    key = models.CharField(max_length=200, blank=True, db_index=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    language = models.CharField(max_length=10, blank=True)  # of its messages; empty for the site's

    state = models.CharField(max_length=10, choices=JobState, default=JobState.WAITING)
    # When to start; while running, when the lease ends; empty once the job is over.
    next_run_at = models.DateTimeField(null=True, db_index=True)
    rerun_at = models.DateTimeField(null=True)  # set where the same work was asked for during a run
    worker = models.CharField(max_length=200, blank=True)
    cancellable = models.BooleanField(default=True)  # see `Progress.forbid_cancel`
    interruptions = models.PositiveSmallIntegerField(default=0)
    recurring = models.BooleanField(default=False)  # if so, a fault only delays it: see `enqueue`
    failures = models.PositiveSmallIntegerField(default=0)  # in a row
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    message = models.TextField(blank=True)  # the current step, the reason for waiting, the result, or the cause
    log = models.TextField(blank=True)
    checkpoint = models.JSONField(default=dict)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(next_run_at__isnull=False) & ~models.Q(key=""), name="one_job_a_key"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("jobs:job", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.next_run_at is not None

    @property
    def can_be_cancelled(self) -> bool:
        return self.is_active and self.cancellable and (self.state != JobState.STOPPING or self.rerun_at is not None)

    @property
    def is_scheduled(self) -> bool:
        return self.state not in CLAIMED and self.next_run_at is not None and self.next_run_at > timezone.now()


class Upload(models.Model):
    """Files on their way to a job. They are kept in the database, since a worker may be on another machine."""

    name = models.TextField()
    size = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)


class UploadChunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    path = models.TextField()
    data = models.BinaryField()
