"""Who may grade a query. An assignment counts only while its person is an editor on the site."""

from django.db.models import Exists, OuterRef, QuerySet

from judging.queries.models import Query
from twitrank.core.sql import select
from twitrank.people.models import Role, User

# Plain SQL, because this runs for every key that an editor presses and the ORM takes longer than the database.
_ASSIGNEES = """
    SELECT u.id FROM queries_query_assigned a JOIN people_user u ON u.id = a.user_id
    WHERE a.query_id = %s AND u.is_active AND u.role >= %s
"""


def assignable_users() -> QuerySet[User]:
    return User.objects.filter(is_active=True, role__gte=Role.EDITOR).order_by("username")


def queries_for(user: User) -> QuerySet[Query]:
    """The queries that this person may grade: their own, and those assigned to nobody. Admins may grade any.

    Each says whether it is their `own`, and whether it is `taken` by anybody.
    """
    assignees = assignable_users().filter(assigned_queries=OuterRef("pk"))
    queries = Query.objects.annotate(own=Exists(assignees.filter(pk=user.pk)), taken=Exists(assignees))
    return queries if user.is_admin else queries.exclude(own=False, taken=True)


def may_grade(user: User, query: Query) -> bool:
    assignees = {key for (key,) in select(_ASSIGNEES, [query.pk, Role.EDITOR.value])}
    return user.is_admin or not assignees or user.pk in assignees
