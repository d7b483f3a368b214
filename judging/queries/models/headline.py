from django.db import models
from django.utils import timezone

from judging.queries.models.feed import Feed
from judging.queries.models.query import Query


class Suggestion(models.Model):
    """A query proposed for a group of headlines. It stays once decided, so that its event is not proposed again."""

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    words = models.CharField(max_length=500, blank=True)
    place = models.CharField(max_length=200, blank=True)
    event_time = models.DateTimeField(null=True, blank=True)
    edited = models.BooleanField(default=False)  # later headlines then leave the three above alone
    headline = models.TextField(blank=True)  # the most typical one
    outlets = models.PositiveIntegerField(default=1)
    size = models.PositiveIntegerField(default=1)
    latest_at = models.DateTimeField(default=timezone.now)  # when its newest headline was published
    grown_at = models.DateTimeField(default=timezone.now, db_index=True)  # when it last gained one
    query = models.ForeignKey(Query, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.words


class Headline(models.Model):
    """Together, the headlines are also the outside corpus by which experts are chosen."""

    key = models.BigIntegerField(unique=True)  # a hash of site and text
    text = models.TextField()
    summary = models.TextField(blank=True)
    link = models.TextField(blank=True)
    outlet = models.CharField(max_length=100, blank=True)
    site = models.CharField(max_length=200, blank=True)
    language = models.CharField(max_length=3)
    published_at = models.DateTimeField(default=timezone.now)
    names = models.JSONField(default=list)  # as the outlet tagged them
    places = models.JSONField(default=list)

    feed = models.ForeignKey(Feed, models.SET_NULL, null=True, related_name="headlines")
    file = models.CharField(max_length=200, blank=True)
    awaits_grouping = models.BooleanField(default=False)
    suggestion = models.ForeignKey(Suggestion, models.SET_NULL, null=True, related_name="headlines")

    class Meta:
        indexes = [
            models.Index(fields=["file", "language"], name="headline_corpus"),
            models.Index(fields=["published_at"], name="headline_by_time"),
            models.Index(fields=["published_at"], condition=models.Q(awaits_grouping=True), name="headline_waiting"),
        ]

    def __str__(self) -> str:
        return self.text
