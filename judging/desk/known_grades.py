"""Posts of known grade: an admin's decisions, against which editors are checked without knowing which they are."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from judging.desk.answers import SubmittedAnswer
from judging.desk.decisions import decide
from judging.desk.models import Answer, Editor, KnownGrade, PracticeAnswer
from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from twitrank.core.sql import select

# Plain SQL, because these run for every key that an editor presses and the ORM takes longer than the database.
_UNSEEN = """
    SELECT c.id FROM desk_knowngrade k JOIN queries_candidate c ON c.id = k.candidate_id
    WHERE k.query_id = %s AND NOT c.erased
    AND EXISTS (
        SELECT 1 FROM desk_answer d WHERE d.candidate_id = c.id AND d.stands AND d.decides
        AND d.grade IS NOT NULL AND d.editor_id <> %s)
    AND NOT EXISTS (
        SELECT 1 FROM desk_answer a
        WHERE a.candidate_id = c.id AND a.editor_id = %s AND a.stands AND NOT a.decides AND a.kind <> 'clear')
    AND NOT EXISTS (SELECT 1 FROM desk_practiceanswer p WHERE p.known_id = c.id AND p.editor_id = %s)
"""
_LATEST_ANSWERS = """
    SELECT EXISTS (SELECT 1 FROM desk_knowngrade k WHERE k.candidate_id = a.candidate_id) FROM desk_answer a
    WHERE a.editor_id = %s AND a.stands AND NOT a.decides AND a.kind <> 'clear' ORDER BY a.id DESC LIMIT %s
"""


@dataclass
class Accuracy:
    editor: Editor
    posts: int = 0
    exact: int = 0
    near: int = 0  # one grade off at most
    practised: int = 0
    practised_right: int = 0

    @property
    def exact_share(self) -> float:
        return self.exact / self.posts

    @property
    def near_share(self) -> float:
        return self.near / self.posts


def known_in(project: Project) -> QuerySet[KnownGrade]:
    """A post's grade is known while an admin's decision for a grade stands."""
    decisions = Answer.objects.filter(candidate=OuterRef("pk"), decides=True, stands=True, grade__isnull=False)
    return KnownGrade.objects.filter(Exists(decisions), query__in=project.queries.all(), candidate__erased=False)


@transaction.atomic
def set_known(admin: Editor, query: Query, submitted: SubmittedAnswer, replaces: int | None, explanation: str) -> None:
    decide(admin, query, submitted, replaces)
    KnownGrade.objects.update_or_create(
        candidate=Candidate(pk=submitted.candidate), defaults={"query": query, "explanation": explanation}
    )


def mix_in_known(editor: Editor, query: Query, dealt: list[int], count: int, holding: Collection[int]) -> list[int]:
    """Up to `count` of the dealt candidates and known ones, followed by the known ones that the page holds besides."""
    percent = query.project.known_percent
    unseen = [key for (key,) in select(_UNSEEN, [query.pk, *[editor.pk] * 3])] if percent else []
    if not unseen:
        return dealt
    usual_gap = 100 / percent - 1
    latest = [known for (known,) in select(_LATEST_ANSWERS, [editor.pk, round(2 * usual_gap)])]
    since_last = next((index for index, known in enumerate(latest) if known), len(latest))

    mixed, last_place = list(dealt), -1 - since_last
    for key in sorted(unseen, key=lambda key: _draw("order", editor, key)):
        # The gaps vary, or an editor could count up to the next one.
        last_place = max(0, last_place + 1 + round(usual_gap * (0.5 + _draw("gap", editor, key))))
        if last_place >= min(count, len(mixed)):
            break
        mixed.insert(last_place, key)
    kept = mixed[:count]
    return kept + [key for key in unseen if key in holding and key not in kept]


def _draw(purpose: str, editor: Editor, candidate: int) -> float:
    """In [0, 1). The same on every call, so that a page's queue keeps its order."""
    digest = hashlib.blake2b(f"{purpose} {editor.pseudonym} {candidate}".encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def accuracies(project: Project) -> list[Accuracy]:
    """Grades from before a post's grade was set do not count: the admin may have gone by them."""
    known = known_in(project)
    grades = Answer.objects.filter(
        candidate__in=known.values("pk"),
        stands=True,
        decides=False,
        grade__isnull=False,
        at__gte=F("candidate__known__set_at"),
    )
    right = F("candidate__grade")
    at_the_desk = grades.values_list("editor").annotate(
        posts=Count("*"),
        exact=Count("pk", filter=Q(grade=right)),
        near=Count("pk", filter=Q(grade__gte=right - 1, grade__lte=right + 1)),
    )
    in_practice = (
        PracticeAnswer.objects.filter(known__in=known)
        .values_list("editor")
        .annotate(posts=Count("*"), exact=Count("pk", filter=Q(grade=F("known__candidate__grade"))))
    )
    editors = Editor.objects.in_bulk({row[0] for row in (*at_the_desk, *in_practice)})
    found = {pk: Accuracy(editor) for pk, editor in editors.items()}
    for pk, posts, exact, near in at_the_desk:
        found[pk].posts, found[pk].exact, found[pk].near = posts, exact, near
    for pk, posts, exact in in_practice:
        found[pk].practised, found[pk].practised_right = posts, exact
    return sorted(found.values(), key=lambda accuracy: accuracy.editor.name)
