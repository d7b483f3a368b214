"""Starting a project, archiving it and bringing it back."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from judging.projects.models import LONGEST_NAME, NAME_TAKEN, Project
from judging.projects.naming import find_project
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.models import User
from twitrank.text.unicode import clean_text


def free_name(name: str, project: Project | None = None) -> str:
    """The name as it is stored. It raises UserError unless a new project, or this one, may have it."""
    name = " ".join(clean_text(name).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(gettext("A project’s name has 1 to {longest_name} characters.", longest_name=LONGEST_NAME))
    if find_project(name) not in (None, project):
        raise UserError(NAME_TAKEN)
    return name


@transaction.atomic
def add_project(
    name: str, asks: str = Project.Asks.RELEVANCE, members: Iterable[User] = (), *, trains_ranker: bool = False
) -> Project:
    Project.first()  # so that a new site's first project is the usual one, and this is its second
    project = Project(name=free_name(name), trains_ranker=trains_ranker)
    if asks == Project.Asks.NEWS:
        turn_to_news(project)
    project.save()
    project.members.set(members)
    return project


def turn_to_news(project: Project) -> None:
    """For a project without queries. The caller saves it."""
    if project.trains_ranker:
        raise UserError(gettext("Only grades of relevance can train the ranker."))
    project.asks = Project.Asks.NEWS


@transaction.atomic
def archive(project: Project) -> None:
    """Its open queries close, so answers that were given before are still saved whenever they arrive."""
    now = timezone.now()
    if Project.objects.filter(pk=project.pk, archived_at=None).update(archived_at=now):
        project.queries.filter(closed_at=None).update(closed_at=now)
    project.refresh_from_db()


@transaction.atomic
def bring_back(project: Project) -> None:
    """Only the queries that archiving closed open again."""
    if project.archived_at:
        project.queries(manager="everything").filter(closed_at=project.archived_at).update(closed_at=None)
    project.archived_at = None
    project.save(update_fields=["archived_at"])


def can_be_deleted(project: Project) -> bool:
    return project != Project.first() and not project.queries(manager="everything").exists()


@transaction.atomic
def delete_project(project: Project) -> None:
    if not can_be_deleted(project):
        raise UserError(
            gettext("Only a project without queries can be deleted, and never the first. Archive it instead.")
        )
    project.delete()
