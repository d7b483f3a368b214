from django.db import models
from django.db.models import Q
from django.utils import timezone

from ranking.news.models.stories import FactCheck

_FILTERS = ("hidden", "language", "platforms", "account_key")


class Event(models.Model):
    """The stories of one happening. Like them it holds no text of a post's, and lasts only while it has one.

    Its id is that of the story that started it, or comes from `events.new_ids`.
    """

    # What its stories add up to, without the hidden ones unless all are; see events.refresh.
    account_key = models.BigIntegerField(null=True)  # the Account that leads every story, if one does
    language = models.CharField(max_length=3)  # the weightiest story's
    platforms = models.TextField()  # "|bluesky|x|"
    story_count = models.IntegerField()
    posts = models.IntegerField()
    accounts = models.IntegerField()  # independent ones, at least
    weight = models.FloatField()
    heat = models.FloatField()  # weight and time
    reason = models.CharField(max_length=12, blank=True)  # why it is urgent
    first_at = models.DateTimeField()
    developed_at = models.DateTimeField()  # when its newest story began
    last_at = models.DateTimeField()
    changed_at = models.DateTimeField(default=timezone.now)

    # From editors' decisions. It is pinned while one of its stories is, and hidden while all of them are.
    pinned_at = models.DateTimeField(null=True)
    hidden = models.BooleanField(default=False)
    fact_check = models.CharField(max_length=10, choices=FactCheck, blank=True)
    title = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["heat"], name="event_by_heat"),
            models.Index(fields=["developed_at"], name="event_by_development"),
            # These hold all that the events of a span or of an earlier day are chosen by, so that no rows are read.
            models.Index(fields=["last_at", "weight", "first_at", *_FILTERS], name="event_by_end"),
            models.Index(fields=["weight", "last_at", *_FILTERS], name="event_by_weight"),
            models.Index(fields=["pinned_at"], condition=Q(pinned_at__isnull=False), name="pinned_events"),
        ]

    def get_absolute_url(self) -> str:
        return f"/news/events/{self.pk}/"


class MergedEvent(models.Model):
    """Keeps links to a merged event working. The event that took it in may have been merged in turn."""

    id = models.BigIntegerField(primary_key=True)
    into = models.ForeignKey(Event, models.DO_NOTHING, db_constraint=False, related_name="+")
