"""Who may grade a query. An assignment counts only while its person is an editor in the query's project."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from judging.projects.membership import is_member, projects_of, site_editors
from judging.queries.models import Query
from twitrank.core.sql import select
from twitrank.people.models import Role, User

# Plain SQL, because this runs for every key that an editor presses and the ORM takes longer than the database.
_ASSIGNEES = """
    SELECT u.id FROM queries_query_assigned a JOIN people_user u ON u.id = a.user_id
    WHERE a.query_id = %s AND u.is_active AND u.role >= %s AND (%s OR u.role = %s OR EXISTS (
        SELECT 1 FROM projects_project_members m WHERE m.project_id = %s AND m.user_id = u.id))
"""


def queries_for(user: User) -> QuerySet[Query]:
    """The queries that this person may grade in their projects: their own, and those assigned to nobody.

    Admins may grade any. Each says whether it is their `own`, and whether it is `taken` by anybody.
    """
    in_project = Q(assigned_queries__project__open_to_all=True) | Q(role=Role.ADMIN) | Q(projects=OuterRef("project"))
    assignees = site_editors().filter(in_project, assigned_queries=OuterRef("pk"))
    queries = Query.objects.filter(project__in=projects_of(user)).annotate(
        own=Exists(assignees.filter(pk=user.pk)), taken=Exists(assignees)
    )
    return queries if user.is_admin else queries.exclude(own=False, taken=True)


def may_grade(user: User, query: Query) -> bool:
    if user.is_admin:
        return True
    if not is_member(user, query.project):
        return False
    values = [query.pk, Role.EDITOR.value, query.project.open_to_all, Role.ADMIN.value, query.project_id]
    assignees = {key for (key,) in select(_ASSIGNEES, values)}
    return not assignees or user.pk in assignees
