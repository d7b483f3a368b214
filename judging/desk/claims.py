"""Which candidates an editor gets next.

An editor's page holds several candidates, so that the next one shows at once. Each is a claim on one of the grades
that the candidate needs, which is how editors working at once never get more copies of it than were asked for.
"""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from judging.desk.assignments import queries_for
from judging.desk.known_grades import mix_in_known
from judging.desk.models import Claim, Editor
from judging.queries.models import Candidate, Query
from twitrank.core.sql import db_time, execute, placeholders, select
from twitrank.people.models import User

LEASE = timedelta(minutes=15)
# An expired claim blocks nobody. It is kept a while as proof that a late answer's post was really dealt.
_KEPT_AFTER_EXPIRY = timedelta(days=30)

# Plain SQL, because this runs for every key that an editor presses and the ORM takes longer than the database.
_OPEN_TO_EDITOR = """
    SELECT c.id FROM queries_candidate c
    WHERE {} AND c.needed > 0
    AND NOT EXISTS (
        SELECT 1 FROM desk_answer a
        WHERE a.candidate_id = c.id AND a.editor_id = %s AND a.stands AND NOT a.decides AND a.kind <> 'clear')
    AND c.needed > (
        SELECT COUNT(*) FROM desk_claim h WHERE h.candidate_id = c.id AND h.editor_id <> %s AND h.expires_at > %s)
"""
_NEXT = _OPEN_TO_EDITOR.format("c.query_id = %s") + "ORDER BY c.priority DESC, c.post_id DESC LIMIT %s"
_CLAIM = """
    INSERT INTO desk_claim (candidate_id, editor_id, page, expires_at) VALUES {}
    ON CONFLICT (candidate_id, editor_id) DO UPDATE SET page = excluded.page, expires_at = excluded.expires_at
"""


def next_query(user: User, editor: Editor) -> Query | None:
    """Where this editor should work: where they left off, then on their own queries, then where most is to be found."""
    own = editor.answers.filter(decides=False, reopening=None)
    last = own.order_by("-pk").values_list("candidate__query", flat=True).first()
    unfinished = (
        queries_for(user)
        .filter(Exists(Candidate.objects.filter(query=OuterRef("pk"), needed__gt=0)), closed_at=None)
        .order_by("-own", "taken", "probably_exhausted", "pk")
    )
    ordered = sorted(unfinished, key=lambda query: query.pk != last)
    return next((query for query in ordered if next_candidates(editor, query, 1)), None)


def next_candidates(editor: Editor, query: Query, count: int) -> list[int]:
    """The keys of the candidates that this editor should grade next, in order. Nothing is claimed."""
    now = db_time(timezone.now())
    return [key for (key,) in select(_NEXT, [query.pk, editor.pk, editor.pk, now, count])]


def deal(editor: Editor, query: Query, page: str, count: int, holding: Collection[int] = ()) -> list[int]:
    """Claim the next `count` candidates, and return their keys in order, followed by those still held from before.

    What the page says it is `holding` stays claimed even if the order has changed, since the editor may have moved
    on to it while the request was under way. The page's other claims are given back.
    """
    if not query.is_open:
        return []
    with transaction.atomic(savepoint=False):
        query.lock()
        dealt = mix_in_known(editor, query, next_candidates(editor, query, count), count, holding)
        dealt += _still_open(editor, query, [key for key in holding if key not in dealt])
        others = f"AND candidate_id NOT IN ({placeholders(dealt)})" if dealt else ""
        execute(f"DELETE FROM desk_claim WHERE editor_id = %s AND page = %s {others}", [editor.pk, page, *dealt])
        if dealt:
            expiry = db_time(timezone.now() + LEASE)
            values = [value for key in dealt for value in (key, editor.pk, page, expiry)]
            execute(_CLAIM.format(", ".join(["(%s, %s, %s, %s)"] * len(dealt))), values)
    return dealt


def _still_open(editor: Editor, query: Query, keys: list[int]) -> list[int]:
    if not keys:
        return []
    now = db_time(timezone.now())
    sql = _OPEN_TO_EDITOR.format(f"c.id IN ({placeholders(keys)}) AND c.query_id = %s")
    return [key for (key,) in select(sql, [*keys, query.pk, editor.pk, editor.pk, now])]


def give_back(editor: Editor, page: str, keeping: Collection[int] = ()) -> None:
    """Return a closed page's candidates to the queue, but for those whose answers it has yet to send."""
    forgotten = Q(expires_at__lt=timezone.now() - _KEPT_AFTER_EXPIRY)
    Claim.objects.filter(Q(page=page) | forgotten, editor=editor).exclude(candidate__in=keeping).delete()
