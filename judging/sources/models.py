from typing import Self

from django.db import models
from django.utils import timezone

from judging.queries.models import Query
from twitrank.platforms.registry import PLATFORMS
from twitrank.posts.models import Account, Post


class PlatformRow(models.Model):
    """At most one row a platform. Until it is first changed, it has its defaults and is not stored."""

    platform = models.CharField(max_length=30, primary_key=True)

    class Meta:
        abstract = True

    @classmethod
    def of(cls, platform: str) -> Self:
        return cls._default_manager.filter(pk=platform).first() or cls(platform=platform)

    @classmethod
    def change(cls, platform: str, **fields: object) -> None:
        cls._default_manager.update_or_create(platform=platform, defaults=fields)


class Connection(PlatformRow):
    """An admin's choices for one platform, and how it last answered."""

    server = models.URLField(blank=True)
    monthly_budget = models.DecimalField(max_digits=9, decimal_places=2, null=True)
    follow_experts = models.BooleanField(default=False)

    works = models.BooleanField(null=True)
    status = models.TextField(blank=True)
    status_at = models.DateTimeField(null=True)
    needs_admin = models.BooleanField(default=False)
    paused_until = models.DateTimeField(null=True)
    outages = models.PositiveIntegerField(default=0)  # in a row

    def __str__(self) -> str:
        return PLATFORMS[self.platform]

    @property
    def is_held_up(self) -> bool:
        return self.needs_admin or (self.paused_until is not None and self.paused_until > timezone.now())


class PlatformKey(models.Model):
    """Keys have a table of their own, which no page shows. `keys` and `tokens` are encrypted, or empty."""

    in_backups = False
    outlives_restore = True

    platform = models.CharField(max_length=30, primary_key=True)
    keys = models.TextField(blank=True)
    server = models.URLField(blank=True)  # the one that they were given for, whatever a restore does to Connection
    tokens = models.TextField(blank=True)  # of a session, where the keys open one
    tokens_for = models.CharField(max_length=64, blank=True)  # a digest of the server and keys that earned them

    def __str__(self) -> str:
        return f"Keys for {self.platform}"


class MonthlyCost(models.Model):
    """What a platform has cost in one calendar month (UTC), by our own count."""

    platform = models.CharField(max_length=30)
    month = models.DateField()
    microdollars = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "month"], name="one_cost_a_month")]


class Fetch(models.Model):
    """One source's work for one query or account: where it has got to, what it brought, and why not more."""

    class Kind(models.TextChoices):
        ONCE = "once"
        POLL = "poll"
        STREAM = "stream"

    platform = models.CharField(max_length=30)
    kind = models.CharField(max_length=10, choices=Kind)
    query = models.ForeignKey(Query, models.CASCADE, null=True, related_name="fetches")
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="fetches")
    for_expert = models.BooleanField(default=False)  # training asked for it, and may drop it

    # The cursor holds only for these. A query that is edited starts afresh.
    words = models.TextField(blank=True)
    language = models.CharField(max_length=8, blank=True)
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)
    cursor = models.JSONField(default=dict)

    wanted = models.PositiveIntegerField(null=True)  # stop when `brought` gets here
    brought = models.PositiveIntegerField(default=0)
    candidates = models.PositiveIntegerField(default=0)  # those that the query did not have yet
    empty_pages = models.PositiveIntegerField(default=0)  # in a row
    note = models.TextField(blank=True)
    failed = models.BooleanField(default=False)
    due_at = models.DateTimeField(null=True)  # empty once it is over
    ran_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["query", "platform", "kind"], name="one_fetch_a_query"),
            models.UniqueConstraint(fields=["account", "kind"], name="one_fetch_an_account"),
        ]
        indexes = [models.Index(fields=["platform", "due_at"], name="fetch_due")]

    def __str__(self) -> str:
        """The source's name, as candidates keep it."""
        suffix = {"poll": ", followed", "stream": " stream"}.get(self.kind, "")
        return PLATFORMS[self.platform] + suffix

    @property
    def is_active(self) -> bool:
        return self.due_at is not None


class Recheck(models.Model):
    """A fetched post, and when to read it again for its settled counts or its deletion."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="+")
    platform = models.CharField(max_length=30)
    reference = models.TextField()
    due_at = models.DateTimeField(null=True)
    missed = models.BooleanField(default=False)  # it was left out of the last reply

    class Meta:
        indexes = [models.Index(fields=["platform", "due_at"], name="recheck_due")]


class StreamStatus(PlatformRow):
    """How far a platform's stream has been read, and what keeps it from going on."""

    cursor = models.BigIntegerField(null=True)
    problem = models.TextField(blank=True)
    read_at = models.DateTimeField(null=True)
