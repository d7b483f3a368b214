"""The grade: what training and exports read."""

from collections.abc import Iterable

from django.db.models import QuerySet

from judging.desk.models import Answer, Editor
from judging.queries.models import Candidate, Query

Queries = Iterable[Query | int] | None


def live_queries(queries: Queries = None) -> QuerySet[Query]:
    """These queries, or all, but never a deleted one."""
    live = Query.objects.all()
    if isinstance(queries, QuerySet):
        live = live.filter(pk__in=queries.values("pk"))
    elif queries is not None:
        live = live.filter(pk__in=[query if isinstance(query, int) else query.pk for query in queries])
    return live


def candidates_of(queries: Queries = None) -> QuerySet[Candidate]:
    return Candidate.objects.filter(query__in=live_queries(queries))


def final_grades(queries: Queries = None) -> dict[int, int]:
    """The grade of every candidate that has one, copies included, by the candidate's key.

    The rules are in `verdicts`. They are applied as each answer is saved, so that this is a plain read.
    """
    return dict(candidates_of(queries).exclude(grade=None).values_list("pk", "grade"))  # type: ignore[arg-type]


def open_disagreements(queries: Queries = None) -> int:
    return candidates_of(queries).filter(review__gt=0, review=Candidate.Review.DISAGREEMENT).count()


def has_model_labels(queries: Queries = None) -> bool:
    """Whether any grade in these queries came from a model instead of a person."""
    models = list(Editor.objects.filter(model_labelled=True))
    grades = Answer.objects.filter(stands=True, kind=Answer.Kind.GRADE, editor__in=models)
    return grades.filter(candidate__query__in=live_queries(queries)).exists()
