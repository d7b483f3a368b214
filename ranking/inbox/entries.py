"""What is in a person's inbox."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.utils import timezone

from ranking.inbox.models import Entry, Kind
from ranking.inbox.withholding import shown_items
from twitrank.people.models import User

MOST_COUNTED = 100
_NOTICED_WITHIN = timedelta(minutes=10)  # what is older is not worth an interruption
_MOST_NOTICES = 5


def entries_of(person: User) -> QuerySet[Entry]:
    """Newest first."""
    entries = Entry.objects.filter(Exists(shown_items().filter(message=OuterRef("message"))), person=person)
    return (entries if person.is_editor else entries.exclude(message__kind=Kind.ASSIGNMENT)).order_by("-pk")


def with_items(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    """Each one's message has those of its items that may be shown, as `shown`."""
    return entries.select_related("message").prefetch_related(Prefetch("message__items", shown_items(), "shown"))


def unread_ids(person: User) -> list[int]:
    """The newest, up to MOST_COUNTED."""
    # SQLite finds "is_read IN (0)" by the index, and not "NOT is_read".
    if not Entry.objects.filter(person=person, is_read__in=[False]).exists():  # far cheaper, and every open page asks
        return []
    return list(entries_of(person).filter(is_read__in=[False]).values_list("pk", flat=True)[:MOST_COUNTED])


def worth_a_notice(unread: list[int]) -> list[Entry]:
    recent = Entry.objects.filter(pk__in=unread[:_MOST_NOTICES], message__sent_at__gt=timezone.now() - _NOTICED_WITHIN)
    return list(with_items(recent).order_by("pk"))
