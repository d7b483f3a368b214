from datetime import timedelta

from django.db import models
from django.utils import timezone

from twitrank.posts.models import Import

STALE_AFTER = timedelta(days=3)  # longer than a weekend


class Feed(models.Model):
    """An RSS feed, Atom feed or news sitemap, and what its last poll found."""

    url = models.URLField(max_length=600, unique=True)
    name = models.CharField(max_length=100, blank=True)
    paused = models.BooleanField(default=False)

    # Sent back verbatim, so that an unchanged feed need not be downloaded.
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)

    checked_at = models.DateTimeField(null=True)
    newest_item_at = models.DateTimeField(null=True)
    headline_count = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)  # in a row

    def __str__(self) -> str:
        return self.name or self.url

    @property
    def stale(self) -> bool:
        """Judged by the newest item, since an abandoned feed goes on answering, often with a fresh build date."""
        return self.newest_item_at is not None and timezone.now() - self.newest_item_at > STALE_AFTER

    @property
    def job_key(self) -> str:
        return f"poll-feed:{self.pk}"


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
    awaits_grouping = models.BooleanField(default=False)  # it is current news, and has yet to join a suggested query

    class Meta:
        indexes = [
            models.Index(fields=["file", "language"], name="headline_corpus"),
            models.Index(fields=["published_at"], name="headline_by_time"),
            models.Index(fields=["published_at"], condition=models.Q(awaits_grouping=True), name="headline_waiting"),
        ]

    def __str__(self) -> str:
        return self.text


class ImportedHeadline(models.Model):
    """A headline as one imported file had it, so that the import can be taken back."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="imported_headlines")
    headline = models.ForeignKey(Headline, models.CASCADE, related_name="imports")
    added = models.BooleanField(default=False)  # the headline is here because of an import

    def __str__(self) -> str:
        return f"Headline {self.headline_id} in import {self.source_id}"
