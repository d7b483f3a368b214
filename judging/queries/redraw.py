"""After an edit, a query has what a new one would draw, what editors have answered on, and what imports listed."""

import re
from collections import defaultdict

from django.db import transaction

from judging.queries.candidates import add_candidates
from judging.queries.draws import STORED, fresh_draw
from judging.queries.models import Candidate, Query
from judging.queries.signals import query_redrawn
from twitrank.core.sql import chunks
from twitrank.platforms.registry import PLATFORMS

_DELETED_AT_ONCE = 900
_DRAWN_OR_FETCHED = re.compile(f"{STORED}|({'|'.join(map(re.escape, PLATFORMS.values()))})([, ].*)?")


def redraw(query: Query) -> tuple[int, int]:
    """Returns how many candidates were added and removed. A closed query gains none, and an imported list stays."""
    if query.fixed:
        return 0, 0
    wanted = set(fresh_draw(query))
    before = set(query.candidates.values_list("post", flat=True))
    _drop_unwanted(query, wanted)
    add_candidates(query, wanted & before if query.closed_at else wanted, STORED)
    query_redrawn.send(Query, query=query)
    after = set(query.candidates.values_list("post", flat=True))
    return len(after - before), len(before - after)


@transaction.atomic
def _drop_unwanted(query: Query, wanted: set[int]) -> None:
    """The others keep their rows, since an editor may be reading one. Copies stay or go together: one leads them."""
    query.lock()
    copies: defaultdict[int, dict[int, int]] = defaultdict(dict)
    kept = set()
    rows = query.candidates.values_list("pk", "post", "copy_key", "source", "answers")
    for pk, key, copy_key, source, answer in rows:
        copies[copy_key][key] = pk
        if answer or not _DRAWN_OR_FETCHED.fullmatch(source):
            kept.add(copy_key)
    leaving = [group for copy_key, group in copies.items() if copy_key not in kept and not group.keys() <= wanted]
    for some in chunks([pk for group in leaving for pk in group.values()], _DELETED_AT_ONCE):
        Candidate.objects.filter(pk__in=some).delete()
