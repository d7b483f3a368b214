from datetime import timedelta

from django.db import models
from django.utils import timezone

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
