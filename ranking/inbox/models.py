import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from ranking.inbox.services import SERVICES
from twitrank.people.models import User
from twitrank.posts.models import Post

LONGEST_NAME = 100


class Kind(models.TextChoices):
    ALERT = "alert"
    BRIEFING = "briefing"
    ASSIGNMENT = "assignment"


class Message(models.Model):
    """Something that people are told. Whatever it quotes from posts is in its items, and goes when they do."""

    key = models.CharField(max_length=200, unique=True)  # the sender's name for it, so that it is sent only once
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ALERT)
    title = models.TextField()
    path = models.TextField(blank=True)  # of the page that has more
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.title


class Item(models.Model):
    """One piece of news in a message."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="items")
    text = models.TextField()
    detail = models.TextField(blank=True)  # such as its source and its mark
    path = models.TextField(blank=True)
    event = models.BigIntegerField(null=True)  # by number, since an event's row lasts only while it has posts
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")  # the one that `text` quotes

    class Meta:
        ordering = ["pk"]


class Entry(models.Model):
    """A message in one person's inbox."""

    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    message = models.ForeignKey(Message, models.CASCADE, related_name="entries")
    is_read = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "inbox entries"
        indexes = [
            models.Index(fields=["person", "id"], name="inbox_of_a_person"),
            models.Index(fields=["person", "is_read", "id"], name="unread_of_a_person"),
        ]


class DestinationQuerySet(models.QuerySet["Destination"]):
    def open(self) -> "DestinationQuerySet":
        return self.exclude(person__is_active=False)

    def offered_to(self, user: User) -> "DestinationQuerySet":
        """Those that this person may have messages sent to."""
        return self.open() if user.is_admin else self.filter(models.Q(person=None) | models.Q(person=user))


class Destination(models.Model):
    """A channel, mailbox or webhook outside the site. Its address is a secret, and is kept apart in `Address`."""

    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    service = models.CharField(max_length=20)
    # Not its id, which a backup of another site would give to another destination.
    address_key = models.UUIDField(default=uuid.uuid4, unique=True)
    # Set where it reaches one person. Then it gets nothing while they are removed.
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")

    # How it last answered.
    works = models.BooleanField(null=True)
    status = models.TextField(blank=True)
    status_at = models.DateTimeField(null=True)

    objects = DestinationQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("inbox:destination", args=[self.pk])

    @property
    def service_label(self) -> str:
        return SERVICES[self.service].label


class Address(models.Model):
    """A destination's Apprise URL, encrypted. No page shows it."""

    in_backups = False
    outlives_restore = True

    key = models.UUIDField(primary_key=True)
    url = models.TextField()

    class Meta:
        verbose_name_plural = "addresses of destinations"


class DeliveryState(models.TextChoices):
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"
    WITHDRAWN = "withdrawn"


class Delivery(models.Model):
    """A message on its way to a destination. Backups leave these out, so that a restore sends nothing."""

    State = DeliveryState
    in_backups = False

    message = models.ForeignKey(Message, models.CASCADE, related_name="deliveries")
    destination = models.ForeignKey(Destination, models.CASCADE, related_name="deliveries")
    state = models.CharField(max_length=10, choices=DeliveryState, default=DeliveryState.WAITING)
    queued_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(null=True)  # where the service has said when to come back
    attempts = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    cause = models.TextField(blank=True)  # of its last failure
    reached = models.JSONField(default=list)  # digests of the recipients that have it, where there are several

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [models.Index(fields=["destination", "state", "id"], name="deliveries_by_state")]
