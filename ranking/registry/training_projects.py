"""Which projects' grades train the site's ranker."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet

from judging.projects.models import Project
from judging.queries.models import Candidate, Query


def relevance_projects() -> QuerySet[Project]:
    return Project.objects.filter(asks=Project.Asks.RELEVANCE).order_by("pk")


def choose(projects: Collection[Project]) -> None:
    chosen = Exists(Project.objects.filter(pk=OuterRef("pk"), pk__in=[project.pk for project in projects]))
    relevance_projects().update(trains_ranker=chosen)


def withdrawn_projects(query_ids: Collection[int]) -> list[Project]:
    """Of the projects whose queries a ranker learned from, those that no longer train it."""
    return list(relevance_projects().filter(trains_ranker=False, pk__in=_projects_of(query_ids)))


def unused_projects(query_ids: Collection[int]) -> list[Project]:
    """Those that are to train the ranker and have grades, but that it did not learn from."""
    graded = Candidate.objects.filter(query__project=OuterRef("pk"), query__deleted_at=None).exclude(grade=None)
    return list(relevance_projects().filter(Exists(graded), trains_ranker=True).exclude(pk__in=_projects_of(query_ids)))


def _projects_of(query_ids: Collection[int]) -> list[int]:
    return list(Query.everything.filter(pk__in=query_ids).values_list("project", flat=True).distinct())
