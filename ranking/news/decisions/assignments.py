"""Who has which event, replayed from the decisions. What writes here runs inside `stories.writing()`."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ranking.inbox.sending import retract
from ranking.news.models import Action, Assignment, Decision


def message_key(decision_id: int) -> str:
    return f"assignment:{decision_id}"


def update(event_ids: Collection[int], decisions: Sequence[Decision]) -> None:
    """From all the decisions on these events. An assignment that no longer stands leaves its person's inbox."""
    rows = Assignment.objects.filter(event__in=event_ids)
    before, now = dict(rows.values_list("pk", "event")), standing(decisions)
    if before != now:
        rows.delete()
        Assignment.objects.bulk_create(Assignment(decision_id=pk, event_id=event) for pk, event in now.items())
        retract([message_key(pk) for pk in before.keys() - now.keys()])


def standing(decisions: Sequence[Decision]) -> dict[int, int]:
    """The event of each assignment. On a split it stays with the event that keeps the number, as a pin does."""
    by_person: defaultdict[int | None, dict[int | None, int]] = defaultdict(dict)
    for decision in decisions:
        if decision.action == Action.ASSIGN:
            by_person[decision.target] = {decision.assignee_id: decision.pk}
        elif decision.action == Action.UNASSIGN:
            by_person[decision.target].pop(decision.assignee_id, None)
        elif decision.action == Action.MERGE:
            by_person[decision.target] |= by_person.pop(decision.other, {})
    return {pk: event for event, assigned in by_person.items() if event for pk in assigned.values()}
