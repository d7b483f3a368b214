"""The job that takes waiting messages to one destination, oldest first, and the Test button.

A message is delivered at least once: a process that dies between sending it and recording that sends it again.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ranking.inbox.addresses import Target
from ranking.inbox.destinations import target_of
from ranking.inbox.models import Delivery, DeliveryState, Destination, Item
from ranking.inbox.sending import wake
from ranking.inbox.transport.dispatch import transmit
from ranking.inbox.transport.errors import Rejected, Unavailable, Undelivered
from ranking.inbox.transport.wording import Letter
from ranking.inbox.withholding import shown_items
from twitrank.core.backoff import Backoff
from twitrank.core.errors import UserError
from twitrank.core.plurals import counted
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain

GIVE_UP_AFTER = timedelta(hours=6)  # by when an alert is no longer news
TRIES_IF_REJECTED = 3
_BACKOFF = Backoff(first=timedelta(seconds=2), longest=timedelta(minutes=5))
_LONGEST_ASKED_PAUSE = timedelta(hours=1)
_MOST_ATTEMPTS_COUNTED = 10_000


def deliver_waiting(progress: Progress, destination_id: int) -> str:
    destination = Destination.objects.filter(pk=destination_id).first()
    if destination is None:
        return gettext("The destination has been removed.")
    turn = _Turn(destination)
    keys = list(_waiting(destination).values_list("pk", flat=True))
    for done, key in enumerate(keys):
        progress.report(done, len(keys), gettext("Delivering"))
        turn.take(key)
    if turn.again_at:
        raise RunAgain(turn.again_at, turn.cause)
    if turn.cause:
        raise UserError(turn.cause)
    return gettext("Delivered {messages}.", messages=counted(turn.delivered, "message"))


def _waiting(destination: Destination) -> QuerySet[Delivery]:
    return Delivery.objects.filter(destination=destination, state=DeliveryState.WAITING).order_by("pk")


class _Turn:
    """One pass over a destination's waiting messages."""

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self.delivered = 0
        self.cause = ""  # of the last failure
        self.again_at: datetime | None = None
        self._target: Target | None = None  # one for the whole pass, since it keeps to the service's rate
        self._is_unavailable = False
        self._held_events: set[int | None] = set()  # a correction must not arrive before what it corrects

    def take(self, key: int) -> None:
        row = _waiting(self.destination).filter(pk=key)
        if self._is_unavailable or not (delivery := row.select_related("message").first()):
            return
        items = list(shown_items().filter(message=delivery.message))
        events = {item.event for item in items} - {None}
        if not items or not row.exclude(message__owner__is_active=False).exclude(destination__person__is_active=False):
            row.update(state=DeliveryState.WITHDRAWN)
        elif timezone.now() - delivery.queued_at > GIVE_UP_AFTER:
            self.cause = delivery.cause or self.destination.status or gettext("It waited too long to be sent.")
            row.update(state=DeliveryState.FAILED, cause=self.cause)
        elif delivery.not_before and delivery.not_before > timezone.now():
            self._is_unavailable = True
            self._come_back(delivery.not_before, delivery.cause)
        elif events & self._held_events or not self._attempt(delivery, row, items):
            self._held_events |= events

    def _attempt(self, delivery: Delivery, row: QuerySet[Delivery], items: list[Item]) -> bool:
        """Returns whether the delivery is over, for better or worse."""
        # Written first, so that a job that has lost its claim, or has outlived a restore, sends nothing.
        row.update(attempts=min(delivery.attempts + 1, _MOST_ATTEMPTS_COUNTED), tried_at=timezone.now())
        message, reached = delivery.message, set(delivery.reached)
        try:
            self._target = self._target or _target(self.destination)
            transmit(self._target, Letter.of(message.title, items, message.path), message.key, reached)
        except Undelivered as error:
            return self._fail(delivery, row, error, reached)
        with transaction.atomic():
            row.update(state=DeliveryState.DELIVERED, cause="", tried_at=timezone.now())
            _note(self.destination, works=True)
        self.delivered += 1
        return True

    @transaction.atomic
    def _fail(self, delivery: Delivery, row: QuerySet[Delivery], error: Undelivered, reached: set[str]) -> bool:
        now, self.cause = timezone.now(), str(error)
        self._is_unavailable = isinstance(error, Unavailable)
        until = error.until and min(error.until, now + _LONGEST_ASKED_PAUSE) if isinstance(error, Unavailable) else None
        row.update(cause=self.cause, reached=sorted(reached), not_before=until)
        _note(self.destination, works=False, status=self.cause)
        if isinstance(error, Rejected) and delivery.attempts + 1 >= TRIES_IF_REJECTED:
            row.update(state=DeliveryState.FAILED)
            return True
        self._come_back(max(until or now, now + _BACKOFF.pause(delivery.attempts)), self.cause)
        return False

    def _come_back(self, at: datetime, cause: str) -> None:
        self.again_at, self.cause = min(at, self.again_at or at), cause


def _target(destination: Destination) -> Target:
    try:
        return target_of(destination)
    except UserError as error:
        raise Rejected(str(error)) from None


def _note(destination: Destination, *, works: bool, status: str = "") -> None:
    Destination.objects.filter(pk=destination.pk).update(works=works, status=status, status_at=timezone.now())


def send_test(destination: Destination) -> None:
    """Sends a message at once, or raises Undelivered. If all is well, those that were waiting go too."""
    item = Item(
        text=gettext("This is a test. Messages for “{destination}” will arrive here.", destination=destination),
        path="/",
    )
    try:
        transmit(_target(destination), Letter.of("TwitRank", [item]), f"test:{timezone.now()}", set())
    except Undelivered as error:
        _note(destination, works=False, status=str(error))
        raise
    _note(destination, works=True)
    if _waiting(destination).update(not_before=None):
        wake(destination)
