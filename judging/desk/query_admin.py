"""What an admin does with a query: set how it is graded, close it, delete it, and bring it back."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from judging.desk import tasks
from judging.desk.candidate_states import announce_grades, update_states_in_steps
from judging.desk.models import Answer
from judging.desk.priorities import reset_priorities
from judging.queries.models import Candidate, Query
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.models import Job
from twitrank.jobs.queue import enqueue
from twitrank.people.models import User

# Up to this many candidates, new rules are applied before the page comes back.
_APPLIED_AT_ONCE = 5000
_PURGED_A_TRANSACTION = 300


def change_rules(queries: Sequence[Query], assigned: Iterable[User] | None = None, **rules: Any) -> Job | None:
    """Set fields of these queries, and bring their candidates into line. Many candidates take a job."""
    reordered = []
    for query in queries:
        with transaction.atomic():
            query.lock()
            if any(rules.get(name, getattr(query, name)) != getattr(query, name) for name in ("order", "seed")):
                reordered.append(query.pk)
            _update(query, **rules)
            if assigned is not None:
                query.assigned.set(assigned)
    arguments = {"query_ids": [query.pk for query in queries], "reordered": reordered}
    if Candidate.objects.filter(query__in=queries).count() > _APPLIED_AT_ONCE:
        return enqueue(tasks.apply_rules, title=gettext_lazy("Apply grading rules"), arguments=arguments)
    apply_rules(Progress(), **arguments)
    return None


def apply_rules(progress: Progress, query_ids: list[int], reordered: list[int]) -> None:
    for done, query in enumerate(Query.objects.filter(pk__in=query_ids)):
        progress.report(done, len(query_ids), query.words)
        update_states_in_steps(query)
        if query.pk in reordered:
            reset_priorities(query)
        announce_grades(query.pk)  # so that the smart order takes in the posts that need grades again


def set_closed(query: Query, closed: bool) -> None:
    """A closed query keeps its grades, and takes none that is given later. Closing it again keeps the first time."""
    query.project.refuse_if_archived()
    _update(query, closed_at=(query.closed_at or timezone.now()) if closed else None)


def delete_query(query: Query) -> None:
    """Hide the query with its candidates and grades, from editors, training and exports. `restore_query` undoes it."""
    query.project.refuse_if_archived()
    _update(query, deleted_at=query.deleted_at or timezone.now())


def restore_query(query: Query) -> None:
    query.project.refuse_if_archived()
    queued = Job.objects.active().filter(key=_purge_key(query)).exists()
    if queued or not Query.everything.filter(pk=query.pk, purging=False).update(deleted_at=None):
        raise UserError(gettext("This query is being purged, and cannot be restored."))
    query.deleted_at = None


def start_purge(query: Query, user: User) -> Job:
    title, arguments = gettext("Purge “{words}”", words=query.words[:80]), {"query_id": query.pk}
    return enqueue(tasks.purge_query, title=title, key=_purge_key(query), user=user, arguments=arguments)


def purge(progress: Progress, query_id: int) -> str:
    """Remove a deleted query for good. Its posts stay."""
    deleted = Query.everything.filter(pk=query_id, deleted_at__isnull=False)
    deleted.update(purging=True)
    for keys in chunks(
        list(Candidate.objects.filter(query__in=deleted).values_list("pk", flat=True)), _PURGED_A_TRANSACTION
    ):
        Candidate.objects.filter(pk__in=keys).only("pk").delete()
    removed, _ = deleted.delete()
    return (
        gettext("The query is gone, with its candidates and grades.")
        if removed
        else gettext("There was nothing to purge.")
    )


@transaction.atomic
def withdraw_query(query: Query) -> bool:
    """Undo an import's query: purge it unless somebody has worked on it here, and say whether it went."""
    query.lock()
    if Answer.objects.filter(candidate__query=query, token__isnull=False).exists():
        return False
    _update(query, deleted_at=timezone.now(), purging=True)
    purge(Progress(), query.pk)
    return True


def _update(query: Query, **fields: Any) -> None:
    vars(query).update(fields)
    query.save(update_fields=list(fields))


def _purge_key(query: Query) -> str:
    return f"purge-query-{query.pk}"
