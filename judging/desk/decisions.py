"""An admin's decision on a post in review. It replaces only the decision that the admin saw."""

from django.db import transaction

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.models import Answer, Editor, KnownGrade
from judging.queries.models import Query
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext


@transaction.atomic
def decide(admin: Editor, query: Query, submitted: SubmittedAnswer, replaces: int | None) -> None:
    """`replaces` is the key of the decision on the admin's page. An answer of the kind "clear" withdraws it."""
    query.project.refuse_if_archived()
    query.lock()
    standing = Answer.objects.filter(candidate=submitted.candidate, decides=True, stands=True).first()
    if standing and standing.pk != replaces and (standing.kind, standing.grade) != (submitted.kind, submitted.grade):
        change = (
            gettext("withdrawn the decision")
            if standing.kind == Answer.Kind.CLEAR
            else gettext("decided “{standing}”", standing=standing)
        )
        raise UserError(
            gettext("{editor} has {change} since your page was loaded.", editor=standing.editor, change=change)
        )
    save_answer(admin, query, submitted, decides=True)
    if submitted.kind != "grade":
        KnownGrade.objects.filter(candidate=submitted.candidate).delete()
