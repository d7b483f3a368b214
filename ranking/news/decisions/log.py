"""Adding to the log of decisions, and checking a request against what its page had not seen.

`seen` is the id of the latest decision when the page was made, or None for a request that came from no page.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from ranking.news.models import Action, Decision, DecisionPost
from ranking.news.models.decisions import DecisionQuerySet
from twitrank.core import sql
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.models import User


class StalePage(UserError):
    """The request would override a decision that its editor has not seen."""


def append(
    editor: User, action: Action, posts: Iterable[int] = (), moved: Iterable[int] = (), **fields: Any
) -> Decision:
    decision = Decision.objects.create(editor=editor, action=action, **fields)
    subjects = dict.fromkeys(posts, False) | dict.fromkeys(moved, True)
    rows = [(decision.pk, key, has_moved) for key, has_moved in subjects.items()]
    sql.insert_rows(DecisionPost, ("decision", "post", "moved"), rows)
    return decision


def refuse_unseen(rivals: DecisionQuerySet, editor: User, seen: int | None) -> None:
    """Raise StalePage if a colleague has made or undone one of these decisions since the editor's page was made."""
    if seen is None:
        return
    made, undone = Q(pk__gt=seen, undone_by=None), Q(pk__lte=seen, undone_by__pk__gt=seen)
    if unseen := rivals.filter(made | undone).exclude(editor=editor).exclude(action=Action.NOTE).last():
        verb = gettext("decided") if unseen.pk > seen else gettext("took back")
        raise StalePage(
            gettext(
                "Since your page was loaded, {editor} {verb}: “{unseen}”. Nothing was changed.",
                editor=unseen.editor,
                verb=verb,
                unseen=unseen,
            )
        )


def repeated(matter: DecisionQuerySet, editor: User, seen: int | None, **fields: Any) -> Decision | None:
    """The latest decision on a matter, if it is the same request's, which has arrived twice."""
    latest = matter.not_undone().last()
    if latest is None:
        return None
    return matter.filter(pk=latest.pk, pk__gt=seen or 0, editor=editor, **fields).first()
