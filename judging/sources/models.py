from django.db import models
from django.utils import timezone

from judging.queries.models import Query
from twitrank.platforms.records import PLATFORMS
from twitrank.posts.models import Account, Post

CONNECTABLE = ("bluesky", "mastodon", "x")


class Connection(models.Model):
    """An admin's choices for one platform, and how it last answered."""

    platform = models.CharField(max_length=30, primary_key=True)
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

    @classmethod
    def of(cls, platform: str) -> "Connection":
        return cls.objects.filter(pk=platform).first() or cls(platform=platform)

    @classmethod
    def change(cls, platform: str, **fields: object) -> None:
        cls.objects.update_or_create(platform=platform, defaults=fields)

    @property
    def is_held_up(self) -> bool:
        return self.needs_admin or (self.paused_until is not None and self.paused_until > timezone.now())


class Secret(models.Model):
    """Keys have a table of their own, which no page shows. `keys` and `tokens` are encrypted, or empty."""

    in_backups = False
    outlives_restore = True

    platform = models.CharField(max_length=30, primary_key=True)
    keys = models.TextField(blank=True)
    server = models.URLField(blank=True)  # the one that they were given for, whatever a restore does to Connection
    tokens = models.TextField(blank=True)  # Bluesky's session
    tokens_for = models.CharField(max_length=64, blank=True)  # a digest of the server and keys that earned them

    class Meta:
        verbose_name = "platform key"

    def __str__(self) -> str:
        return f"Keys for {self.platform}"


class Spending(models.Model):
    """What X has cost in one calendar month (UTC), by our own count."""

    month = models.DateField(primary_key=True)
    microdollars = models.BigIntegerField(default=0)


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


class StreamState(models.Model):
    """One row: how far Bluesky's stream has been read."""

    cursor = models.BigIntegerField(null=True)
    problem = models.TextField(blank=True)
    read_at = models.DateTimeField(null=True)

    @classmethod
    def current(cls) -> "StreamState":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def change(cls, **fields: object) -> None:
        cls.objects.update_or_create(pk=1, defaults=fields)
