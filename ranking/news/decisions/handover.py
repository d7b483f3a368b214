"""Editors' notes on an event, and handing it to a colleague. These are decisions, which readers never see."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import QuerySet, prefetch_related_objects
from django.db.models.functions import Lower
from django.utils import translation

from ranking.inbox.models import Item, Kind
from ranking.inbox.sending import Draft, send
from ranking.news import stories
from ranking.news.decisions import assignments, log, replay
from ranking.news.decisions.marks import typed_text
from ranking.news.decisions.scopes import EDITABLE
from ranking.news.display.event_cards import EventCard, load_event_cards
from ranking.news.models import Action, Assignment, Decision, Event, Scope
from ranking.news.models.decisions import ASSIGNMENTS, GROUPINGS
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.models import Role, User
from twitrank.people.preferences import language_of

LONGEST_NOTE = 4000
_EVENTS = EDITABLE[Scope.EVENT]


class Handover(NamedTuple):
    notes: list[Decision]  # oldest first
    assignments: list[Decision]
    colleagues: QuerySet[User]


class AssignedEvent(NamedTuple):
    decision: Decision
    card: EventCard


@stories.writing()
def add_note(event_id: int, editor: User, text: str, seen: int | None = None) -> Decision:
    if not (text := _checked_note(text)):
        raise UserError(gettext("The note is empty."))
    number = _EVENTS.find(event_id).pk
    own_notes = Decision.objects.on(Scope.EVENT, event_id, number).filter(action=Action.NOTE, editor=editor)
    return log.repeated(own_notes, editor, seen, remark=text) or _record(number, editor, Action.NOTE, remark=text)


@stories.writing()
def assign(event_id: int, editor: User, assignee_id: int, request: str = "", seen: int | None = None) -> Decision:
    """In place of whoever had it. `request` says what they are asked to do."""
    assignee = _colleagues().filter(pk=assignee_id).first()
    if assignee is None:
        raise UserError(gettext("An event can be assigned only to an editor or an admin of this site."))
    number, fields = _EVENTS.find(event_id).pk, {"assignee": assignee, "remark": _checked_note(request)}
    if earlier := _check_assignments(event_id, number, editor, seen, action=Action.ASSIGN, **fields):
        return earlier
    decision = _record(number, editor, Action.ASSIGN, **fields)
    if assignee != editor:
        with translation.override(language_of(assignee)):
            title, item = gettext("{editor} assigned an event to you", editor=editor), _item(number, decision.remark)
        send(Draft(assignments.message_key(decision.pk), title, [item], kind=Kind.ASSIGNMENT, people=[assignee]))
    return decision


@stories.writing()
def end_assignment(event_id: int, editor: User, assignee_id: int, seen: int | None = None) -> Decision:
    number = _EVENTS.find(event_id).pk
    if earlier := _check_assignments(event_id, number, editor, seen, action=Action.UNASSIGN, assignee=assignee_id):
        return earlier
    if not Assignment.objects.filter(event=number, decision__assignee=assignee_id).exists():
        raise UserError(gettext("This event is no longer assigned to them."))
    return _record(number, editor, Action.UNASSIGN, assignee_id=assignee_id)


def _checked_note(text: str) -> str:
    if len(text := typed_text(text)) > LONGEST_NOTE:
        raise UserError(gettext("A note may have {longest_note:,} characters at most.", longest_note=LONGEST_NOTE))
    return text


def _check_assignments(asked: int, number: int, editor: User, seen: int | None, **what: Any) -> Decision | None:
    """Refuses to override what the page did not show. Returns the same request's decision, if it has come twice."""
    matter = Decision.objects.on(Scope.EVENT, asked, number).filter(action__in=[*ASSIGNMENTS, *GROUPINGS])
    log.refuse_unseen(matter, editor, seen)
    return log.repeated(matter, editor, seen, **what)


def _record(number: int, editor: User, action: Action, **fields: Any) -> Decision:
    _EVENTS.enrol(number)
    first_post = _EVENTS.members(number).order_by("pk").values_list("pk", flat=True)[:1]  # to list it by
    decision = log.append(editor, action, first_post, scope=Scope.EVENT, target=number, **fields)
    replay.update(Scope.EVENT, number)
    return decision


def _item(event_id: int, request: str) -> Item:
    path = Event(pk=event_id).get_absolute_url()
    for card in load_event_cards([event_id]):
        return Item(text=card.headline, detail=request, path=path, event=event_id, post=card.head.story.lead)
    return Item(text=gettext("An event that is hidden from readers"), detail=request, path=path)


def _colleagues() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role__gte=Role.EDITOR).order_by(Lower("username"))


def state_of(event_id: int) -> Handover:
    decisions = replay.related_decisions(Scope.EVENT, {event_id})[1]
    notes = _notes(decisions)[event_id]
    standing = assignments.standing(decisions)
    assigned = [decision for decision in decisions if standing.get(decision.pk) == event_id]
    prefetch_related_objects([*notes, *assigned], "editor", "assignee")
    return Handover(notes, assigned, _colleagues())


def _notes(decisions: list[Decision]) -> defaultdict[int | None, list[Decision]]:
    """By event. A merged one has those of both, and each part of a split has those that were written before it."""
    notes: defaultdict[int | None, list[Decision]] = defaultdict(list)
    for decision in decisions:
        if decision.action == Action.NOTE:
            notes[decision.target].append(decision)
        elif decision.action == Action.MERGE:
            both = {*notes[decision.target], *notes[decision.other]}
            notes[decision.target] = sorted(both, key=lambda note: note.pk)
        elif decision.action == Action.SPLIT:
            notes[decision.other] = list(notes[decision.target])
    return notes


def assigned_to(person: User) -> list[AssignedEvent]:
    """The newest first."""
    rows = list(Assignment.objects.filter(decision__assignee=person).select_related("decision__editor").order_by("-pk"))
    cards = {card.event.pk: card for card in load_event_cards({row.event_id for row in rows}, hidden_too=True)}
    return [AssignedEvent(row.decision, cards[row.event_id]) for row in rows if row.event_id in cards]
