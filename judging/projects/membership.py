"""Who works in a project. Admins work in all of them."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from judging.projects.models import Departure, Project
from twitrank.core.sql import select
from twitrank.people.models import Role, User

# Plain SQL, because this runs for every key that an editor presses and the ORM takes longer than the database.
_MEMBER = "SELECT 1 FROM projects_project_members WHERE project_id = %s AND user_id = %s"


def site_editors() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role__gte=Role.EDITOR).order_by("username")


def editors_of(project: Project) -> QuerySet[User]:
    if project.open_to_all:
        return site_editors()
    return site_editors().filter(Q(pk__in=project.members.values("pk")) | Q(role=Role.ADMIN))


def projects_of(user: User) -> QuerySet[Project]:
    """Those that the person works in now."""
    running = Project.objects.filter(archived_at=None).order_by("pk")
    return running if user.is_admin else running.filter(Q(open_to_all=True) | Q(pk__in=user.projects.values("pk")))


def is_member(user: User, project: Project) -> bool:
    return user.is_admin or project.open_to_all or bool(select(_MEMBER, [project.pk, user.pk]))


@transaction.atomic
def set_members(project: Project, members: Iterable[User], *, open_to_all: bool) -> None:
    before = set(editors_of(project))
    project.members.set(members)
    project.open_to_all = open_to_all
    project.save(update_fields=["open_to_all"])
    Departure.objects.bulk_create(Departure(project=project, user=user) for user in before - set(editors_of(project)))
