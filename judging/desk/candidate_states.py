"""Keeps each candidate's grade, and the number of grades that it still needs, in step with the answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction

from judging.desk.signals import grade_saved
from judging.desk.verdicts import CandidateState, Opinion, states_of_copies
from judging.queries.models import Candidate, Query
from twitrank.core.sql import chunks, placeholders, select, update_rows

GROUPS_A_TRANSACTION = 400

# Plain SQL, because this runs for every key that an editor presses and the ORM takes longer than the database.
_GROUPS = """
    SELECT c.copy_key, c.id, c.erased, c.leads, c.copies, c.needed, c.grade, c.review,
        a.editor_id, a.kind, a.grade, a.decides
    FROM queries_candidate c LEFT JOIN desk_answer a ON a.candidate_id = c.id AND a.stands
    WHERE c.query_id = %s AND c.copy_key IN ({})
"""


def update_states(query: Query, copy_keys: Collection[int]) -> None:
    """Bring these groups of copies up to date. The caller's transaction holds the query's lock."""
    groups: defaultdict[int, dict[int, list[Opinion]]] = defaultdict(dict)
    before, erased = {}, set()
    for row in select(_GROUPS.format(placeholders(copy_keys)), [query.pk, *copy_keys]):
        copy_key, candidate, is_erased, leads, copies, needed, final_grade, review, editor, kind, grade, decides = row
        before[candidate] = CandidateState(leads, copies, needed, final_grade, review)
        opinions = groups[copy_key].setdefault(candidate, [])
        if is_erased:
            erased.add(candidate)
        if editor is not None:
            opinions.append(Opinion(editor, kind, grade, decides))
    changes = []
    for copy_key, group in groups.items():
        leader_first = {key: group[key] for key in sorted(group, key=lambda key: (not before[key].leads, key))}
        for candidate, state in states_of_copies(leader_first, query.opinions_wanted(copy_key), erased).items():
            if state != before[candidate]:
                changes.append((*state, candidate))
    update_rows(Candidate, CandidateState._fields, changes)


def update_states_in_steps(query: Query, copy_keys: Iterable[int] | None = None) -> None:
    """Update many groups, or all of the query's, without keeping editors waiting."""
    if copy_keys is None:
        copy_keys = query.candidates.values_list("copy_key", flat=True)
    for some in chunks(sorted(set(copy_keys)), GROUPS_A_TRANSACTION):
        with transaction.atomic():
            query.lock()
            update_states(query, some)


def announce_grades(query_id: int) -> None:
    """A receiver that fails is logged, and never turns a saved grade into an error."""
    transaction.on_commit(lambda: grade_saved.send_robust(Candidate, query_id=query_id))
