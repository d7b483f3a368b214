"""What becomes of an answer to a query that its editor may not grade, or not any more."""

from judging.desk.answers import QUERY_IS_GONE, SubmittedAnswer
from judging.desk.models import Editor
from judging.projects.membership import is_member
from judging.queries.models import Query
from twitrank.core.translation import gettext
from twitrank.people.models import User


def late_refusal(user: User, editor: Editor, query: Query, submitted: SubmittedAnswer) -> str:
    """The cause, or nothing if it is to be saved: an editor who is taken off may still answer what they were dealt."""
    held = editor.claims.filter(candidate=submitted.candidate, candidate__query=query).exists()
    earlier = editor.answers.filter(candidate=submitted.candidate, candidate__query=query)
    if is_member(user, query.project):
        return "" if held or earlier.exists() else gettext("This query is assigned to other editors.")
    if held or (submitted.token and earlier.filter(token=submitted.token).exists()):
        return ""
    departures = query.project.departures.filter(user=user)
    if departures.filter(at__gte=submitted.time()).exists() and earlier.exists():
        return ""
    # Somebody who never was a member is not told that the query exists.
    return gettext("You are no longer in this query’s project.") if departures.exists() else QUERY_IS_GONE
