"""Telling people something: in their inboxes, and at destinations outside the site."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from operator import attrgetter
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from ranking.inbox import tasks
from ranking.inbox.models import Delivery, DeliveryState, Destination, Entry, Item, Kind, Message
from twitrank.core.translation import gettext
from twitrank.jobs.queue import enqueue
from twitrank.people.models import User

KEPT_FOR = timedelta(days=90)
_FORGOTTEN_AT_ONCE = 20  # for each message sent, which is enough to keep up


class Draft(NamedTuple):
    """`title` quotes no post, and `items` are unsaved. No destination gets it while `owner` is removed."""

    key: str
    title: str
    items: Sequence[Item]
    path: str = ""
    kind: Kind = Kind.ALERT
    people: Collection[User] = ()
    destinations: Collection[Destination] = ()
    owner: User | None = None


@transaction.atomic
def send(*drafts: Draft) -> list[Message]:
    """Those whose keys have been sent before are left out.

    It only writes rows, so it stands or falls with the caller's transaction.
    """
    sent = set(Message.objects.filter(key__in=[draft.key for draft in drafts]).values_list("key", flat=True))
    new = [draft for draft in drafts if draft.key not in sent]
    messages = Message.objects.bulk_create(
        Message(key=draft.key, title=draft.title, path=draft.path, kind=draft.kind, owner=draft.owner) for draft in new
    )
    entries, deliveries = [], []
    for draft, message in zip(new, messages, strict=True):
        for item in draft.items:
            item.message = message
        entries += [Entry(person=person, message=message) for person in set(draft.people) if person.is_active]
        deliveries += [Delivery(message=message, destination=destination) for destination in set(draft.destinations)]
    Item.objects.bulk_create(item for draft in new for item in draft.items)
    Entry.objects.bulk_create(entries)
    Delivery.objects.bulk_create(deliveries)
    for destination in sorted({each.destination for each in deliveries}, key=attrgetter("pk")):  # one order of locks
        wake(destination)
    _forget_old_messages(_FORGOTTEN_AT_ONCE * len(messages))
    return messages


def retract(keys: Collection[str]) -> None:
    """Take messages out of inboxes, and send them no further."""
    Message.objects.filter(key__in=keys).delete()


@transaction.atomic
def send_again(destination: Destination) -> int:
    """The messages that failed to reach it. Returns how many."""
    failed = destination.deliveries.filter(state=DeliveryState.FAILED)
    count = failed.update(state=DeliveryState.WAITING, attempts=0, queued_at=timezone.now(), not_before=None)
    wake(destination)
    return count


def wake(destination: Destination) -> None:
    """Each destination has a job of its own, so that one that hangs holds up no other."""
    enqueue(
        tasks.deliver,
        title=gettext("Deliver to {destination}", destination=destination),
        key=f"deliver:{destination.pk}",
        arguments={"destination_id": destination.pk},
    )


def _forget_old_messages(most: int) -> None:
    old = Message.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR)
    if keys := list(old.values_list("pk", flat=True)[:most]):
        Message.objects.filter(pk__in=keys).delete()
