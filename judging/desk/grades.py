"""The grade: what training and exports read."""

from collections.abc import Iterable

from django.db.models import QuerySet

from judging.desk.models import Answer
from judging.queries.models import Candidate, Query

Queries = Iterable[Query | int] | None


def candidates_of(queries: Queries = None) -> QuerySet[Candidate]:
    """The candidates of these queries, or of all. Deleted queries have none."""
    live = Query.objects.all()
    if queries is not None:
        live = live.filter(pk__in=[query if isinstance(query, int) else query.pk for query in queries])
    return Candidate.objects.filter(query__in=live)


def final_grades(queries: Queries = None) -> dict[int, int]:
    """The grade of every candidate that has one, copies included, by the candidate's key.

    The rules are in `verdicts`. They are applied as each answer is saved, so that this is a plain read.
    """
    return dict(candidates_of(queries).exclude(grade=None).values_list("pk", "grade"))  # type: ignore[arg-type]


def open_disagreements(queries: Queries = None) -> int:
    return candidates_of(queries).filter(review__gt=0, review=Candidate.Review.DISAGREEMENT).count()


def has_model_labels(queries: Queries = None) -> bool:
    """Whether any grade in these queries came from a model instead of a person."""
    grades = Answer.objects.filter(stands=True, kind=Answer.Kind.GRADE, editor__model_labelled=True)
    return grades.filter(candidate__in=candidates_of(queries)).exists()
