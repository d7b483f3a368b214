from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from twitrank.core.translation import gettext_lazy
from twitrank.posts.models import Post

NEW_WORDING = Q(wording=F("post"))  # the report copies none that was grouped before it


class FactCheck(models.TextChoices):
    CONFIRMED = "confirmed", gettext_lazy("Confirmed")
    DISPUTED = "disputed", gettext_lazy("Disputed")
    FALSE = "false", gettext_lazy("False")

    @property
    def word(self) -> str:
        """As it stands within a sentence."""
        return str(self.label).lower()


def with_mark(headline: str, fact_check: str) -> str:
    """For plain text, where there is no badge."""
    return f"[{FactCheck(fact_check).label}] {headline}" if fact_check else headline


class Story(models.Model):
    """Posts that carry the same news. It holds no text of theirs, so an erased post leaves nothing behind.

    Its id comes from `stories.new_ids`.
    """

    event = models.ForeignKey("Event", models.DO_NOTHING, db_constraint=False, db_index=False, related_name="stories")

    # What its reports add up to; see stories.refresh.
    lead = models.ForeignKey(Post, models.DO_NOTHING, related_name="+")
    account_key = models.BigIntegerField(null=True)  # the lead post's Account
    sources = models.JSONField(default=list)  # the Accounts of the first few independent reports, in time order
    language = models.CharField(max_length=3)
    platforms = models.TextField()  # "|bluesky|x|"
    posts = models.IntegerField()
    accounts = models.IntegerField()  # independent ones
    importance = models.FloatField()
    weight = models.FloatField()  # importance and accounts
    heat = models.FloatField()  # weight and time
    urgency = models.FloatField(default=0.3)
    reason = models.CharField(max_length=12, blank=True)  # why it is urgent
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()
    changed_at = models.DateTimeField(default=timezone.now)

    # Copied from its EditedStory, so that choosing a page's stories needs no join.
    pinned_at = models.DateTimeField(null=True)
    hidden = models.BooleanField(default=False)
    fact_check = models.CharField(max_length=10, choices=FactCheck, blank=True)
    title = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["heat"], name="story_by_heat"),
            # Holds all that the events that developed in a span are chosen by.
            models.Index(
                fields=["first_at", "event", "weight", "hidden", "language", "platforms"], name="story_by_start"
            ),
            models.Index(fields=["event", "hidden", "first_at", "last_at", "posts"], name="stories_of_an_event"),
            # Holds all that an event's stories are sampled by.
            models.Index(fields=["event", "hidden", "heat", "weight", "accounts"], name="top_stories_of_an_event"),
            models.Index(fields=["account_key", "first_at"], name="story_by_account"),
            # Holds all that a span's top stories are chosen by, so that choosing them reads no rows.
            models.Index(
                fields=["last_at", "weight", "hidden", "language", "platforms", "account_key"], name="story_by_span"
            ),
            # The same for long spans, whose heaviest stories are found sooner from the top than by sorting them all.
            models.Index(
                fields=["weight", "last_at", "hidden", "language", "platforms", "account_key"], name="story_by_weight"
            ),
            models.Index(fields=["pinned_at"], condition=Q(pinned_at__isnull=False), name="pinned_stories"),
        ]

    def get_absolute_url(self) -> str:
        return f"/news/{self.pk}/"  # reverse() would be a tenth of the page's cost


class MergedStory(models.Model):
    """Keeps links to a merged story working. The story that took it in may have been merged in turn."""

    id = models.BigIntegerField(primary_key=True)
    into = models.ForeignKey(Story, models.DO_NOTHING, db_constraint=False, related_name="+")


class Report(models.Model):
    """A news post in its story."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="report")
    story = models.ForeignKey(Story, models.DO_NOTHING, related_name="reports", db_index=False)
    parts = models.JSONField(default=list)  # who, did what and where: three lists of words
    figures = models.JSONField(null=True)  # the tolls that it gives, if any; see methods.figures

    # For summing up the story; see methods.members.Member.
    posted_at = models.DateTimeField()
    account_key = models.BigIntegerField(null=True)
    origin = models.TextField(blank=True)
    is_repost = models.BooleanField()
    platform = models.CharField(max_length=30, blank=True)
    language = models.CharField(max_length=3)
    importance = models.FloatField()
    clarity = models.FloatField()
    urgency = models.FloatField(default=0.3)
    reason = models.CharField(max_length=12, blank=True)

    # For grouping; see methods.story_posts.
    terms = models.BinaryField()
    places = models.BinaryField(null=True)  # null for a report from before events, until it is scored again
    tags = models.BinaryField(default=b"")
    opening = models.TextField(blank=True)
    wording = models.BigIntegerField()
    contradicts = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["story", "post"], name="reports_of_a_story"),
            models.Index(fields=["story", "post"], condition=NEW_WORDING, name="wordings_of_a_story"),
            models.Index(fields=["story", "post"], condition=Q(figures__isnull=False), name="figures_of_a_story"),
            models.Index(fields=["contradicts"], condition=Q(contradicts__isnull=False), name="contradictions"),
        ]
