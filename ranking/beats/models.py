from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from ranking.beats.alerts.triggers import Watch
from ranking.beats.catch import caught_stories
from ranking.beats.rules import Rules, read_rules
from ranking.inbox.models import Destination
from ranking.news.forms import optional_id
from ranking.news.models import Event
from twitrank.core.translation import gettext_lazy
from twitrank.people.models import User
from twitrank.posts.index import Scope
from twitrank.posts.models import Post

LONGEST_NAME = 80


class Sureness(models.IntegerChoices):
    FIRST_REPORT = 1, gettext_lazy("The first report, by anyone")
    CORROBORATED = 2, gettext_lazy("An outlet, or two independent accounts")
    WIDELY_REPORTED = 5, gettext_lazy("Five independent accounts, where an outlet counts as two")


class Importance(models.IntegerChoices):
    ANY = 0, gettext_lazy("Any news")
    NOTABLE = 1, gettext_lazy("Notable news")
    MAJOR = 2, gettext_lazy("Only major news")


class BeatQuerySet(models.QuerySet["Beat"]):
    def visible_to(self, person: User | None) -> "BeatQuerySet":
        return self.filter(Q(shared=True) | Q(owner=person)) if person else self.filter(shared=True)

    def called(self, wanted: str) -> "Beat | None":
        """By its number, or else by its name. A private one goes before a shared one of the same name."""
        numbered = self.filter(pk=number).first() if (number := optional_id(wanted)) else None
        named = self.filter(name__iexact=wanted) if wanted.isprintable() else self.none()
        return numbered or named.order_by("shared").first()

    def in_use(self) -> "BeatQuerySet":
        """A removed person's private beats rest. Their shared ones go on for those who follow them."""
        return self.exclude(shared=False, owner__is_active=False)

    def alerting(self) -> "BeatQuerySet":
        return self.in_use().exclude(alerts_since=None)


class Beat(models.Model):
    """A standing question to the news. One without an owner is the site's, and every person follows it at first."""

    name = models.CharField(max_length=LONGEST_NAME)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="beats")
    shared = models.BooleanField(default=False)
    changed_at = models.DateTimeField(auto_now=True)

    # As they were typed; see rules.py.
    words = models.TextField(blank=True)
    places = models.TextField(blank=True)
    accounts = models.TextField(blank=True)
    exclusions = models.TextField(blank=True)
    language = models.CharField(max_length=3, blank=True)

    alerts_since = models.DateTimeField(null=True, default=timezone.now)  # empty while its alerts are off
    sureness = models.PositiveSmallIntegerField(choices=Sureness, default=Sureness.CORROBORATED)
    importance = models.PositiveSmallIntegerField(choices=Importance, default=Importance.NOTABLE)
    hourly_cap = models.PositiveSmallIntegerField(default=10)
    quiet_from = models.TimeField(null=True, blank=True)
    quiet_until = models.TimeField(null=True, blank=True)
    briefing_at = models.TimeField(null=True, blank=True)  # every day
    time_zone = models.CharField(max_length=64, blank=True)  # of those three; empty for the site's
    destinations = models.ManyToManyField(Destination, blank=True, related_name="beats")

    objects = BeatQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name"), "pk"]
        constraints = [
            models.UniqueConstraint(Lower("name"), condition=Q(shared=True), name="one_shared_beat_a_name"),
            models.UniqueConstraint(Lower("name"), "owner", name="one_beat_of_a_person_a_name"),
            models.CheckConstraint(condition=Q(shared=True) | Q(owner__isnull=False), name="site_beats_are_shared"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/beats/{self.pk}/"

    @property
    def rules(self) -> Rules:
        return read_rules(self.words, self.places, self.accounts, self.exclusions, self.language)

    @property
    def watch(self) -> Watch:
        return Watch(self.rules, self.sureness, self.importance)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or settings.TIME_ZONE)

    def may_be_changed_by(self, person: User | None) -> bool:
        return person is not None and (person.pk == self.owner_id or (self.shared and person.is_admin))

    def event_ids_since(self, since: datetime) -> list[int]:
        """The shown events that have a post of the beat from that time on, weightiest first."""
        caught = set(caught_stories(self.rules, Scope(since=since)).values())
        return list(Event.objects.filter(pk__in=caught, hidden=False).order_by("-weight").values_list("pk", flat=True))

    def end_of_quiet(self, now: datetime) -> datetime | None:
        """When the quiet hours end, if it is within them."""
        if self.quiet_from is None or self.quiet_until is None:
            return None
        end = self.next_time(self.quiet_until, now)
        return end if end < self.next_time(self.quiet_from, now) else None

    def next_time(self, clock: time, after: datetime) -> datetime:
        """When the clock in the beat's time zone next shows this time."""
        today = after.astimezone(self.zone).date()
        times = (datetime.combine(today + timedelta(days), clock, self.zone) for days in range(3))
        return next(each.astimezone(UTC) for each in times if each.astimezone(UTC) > after)


class Reader(models.Model):
    """What one person has chosen and seen of a beat."""

    beat = models.ForeignKey(Beat, models.CASCADE, related_name="readers", db_index=False)
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Either is empty until they choose: then it holds for their own beats and the site's.
    follows = models.BooleanField(null=True)
    on_board = models.BooleanField(null=True)
    last_story = models.BigIntegerField(null=True)  # the highest number that a story had when they last looked

    class Meta:
        constraints = [models.UniqueConstraint(fields=["beat", "person"], name="one_reader_a_beat")]


class AlertKind(models.TextChoices):
    NEW = "new"
    KNOWN = "known"  # never sent: the event was in the beat before the beat was saved
    DEVELOPMENT = "development"
    DISPUTED = "disputed"
    FALSE = "false"


class Alert(models.Model):
    """What a beat has told of an event, so that it is not told again. It holds no text of a post's."""

    Kind = AlertKind

    beat = models.ForeignKey(Beat, models.CASCADE, related_name="alerts", db_index=False)
    kind = models.CharField(max_length=12, choices=AlertKind)
    # The event's number then. It may have been merged since, or the post may have moved to another.
    event = models.BigIntegerField(db_index=True)
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")
    matter = models.CharField(max_length=12, blank=True)  # what a development is about; see triggers.py
    facts = models.JSONField(default=dict)  # the tolls and the other matters that it told, with their values
    raised_at = models.DateTimeField(db_index=True)
    sent_at = models.DateTimeField(null=True)  # empty while it is held, and if it was dropped
    message = models.BigIntegerField(null=True)  # shared by alerts that were gathered: the first one's id

    class Meta:
        indexes = [models.Index(fields=["beat", "sent_at"], name="alerts_of_a_beat")]


class HeldAlert(models.Model):
    """An alert that is yet to be sent. Backups leave these out, so that a restore sends nothing."""

    in_backups = False

    alert = models.OneToOneField(Alert, models.CASCADE, primary_key=True, related_name="held")
    until = models.DateTimeField(db_index=True)


class DueBriefing(models.Model):
    """When a beat's daily briefing goes out next. Backups leave these out, so that a restore sends nothing."""

    in_backups = False

    beat = models.OneToOneField(Beat, models.CASCADE, primary_key=True, related_name="due_briefing")
    at = models.DateTimeField(db_index=True)

    @classmethod
    def plan(cls, beat: Beat, after: datetime) -> datetime | None:
        if beat.briefing_at is None:
            cls.objects.filter(beat=beat).delete()
            return None
        at = beat.next_time(beat.briefing_at, after)
        cls.objects.update_or_create(beat=beat, defaults={"at": at})
        return at


class Bookmark(models.Model):
    """One row: how far alerting has read. After a restore it has none, and starts from the next thing that happens."""

    in_backups = False

    last_batch = models.BigIntegerField()
    last_decision = models.BigIntegerField()
