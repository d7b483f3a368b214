"""Telling people something: in their inboxes, and at destinations outside the site."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from ranking.inbox import tasks
from ranking.inbox.models import Delivery, DeliveryState, Destination, Entry, Item, Kind, Message
from twitrank.jobs.queue import enqueue
from twitrank.people.models import User

KEPT_FOR = timedelta(days=90)
_FORGOTTEN_AT_ONCE = 20  # for each message sent, which is enough to keep up


@transaction.atomic
def send(
    key: str,
    title: str,
    items: Sequence[Item],
    *,
    path: str = "",
    kind: Kind = Kind.ALERT,
    people: Iterable[User] = (),
    destinations: Iterable[Destination] = (),
    owner: User | None = None,
) -> Message | None:
    """Returns None, and does nothing, if a message with this key has been sent.

    It only writes rows, so it stands or falls with the caller's transaction. `title` quotes no post, and `items` are
    unsaved. Nothing goes to a destination while `owner` is removed from the site.
    """
    fields = {"title": title, "path": path, "kind": kind, "owner": owner}
    message, is_new = Message.objects.get_or_create(key=key, defaults=fields)
    if not is_new:
        return None
    for item in items:
        item.message = message
    Item.objects.bulk_create(items)
    Entry.objects.bulk_create(Entry(person=person, message=message) for person in set(people) if person.is_active)
    for destination in sorted(set(destinations), key=lambda destination: destination.pk):  # one order of locks
        Delivery.objects.create(message=message, destination=destination)
        wake(destination)
    _forget_old_messages()
    return message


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
        title=f"Deliver to {destination}",
        key=f"deliver:{destination.pk}",
        arguments={"destination_id": destination.pk},
    )


def _forget_old_messages() -> None:
    old = Message.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR)
    if keys := list(old.values_list("pk", flat=True)[:_FORGOTTEN_AT_ONCE]):
        Message.objects.filter(pk__in=keys).delete()
