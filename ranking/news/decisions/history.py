"""Decisions as editors look them up, newest first."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Min, QuerySet, Value

from ranking.news.decisions.scopes import EDITABLE
from ranking.news.models import Action, Decision, DecisionPost, Event, Scope, Story
from ranking.news.models.decisions import DecisionQuerySet
from twitrank.people.models import User
from twitrank.posts.models import Post

_LATEST_LISTED = 20


class DecisionEntry(NamedTuple):
    decision: Decision
    post: Post | None  # the first that it was made on, unless they have all been removed
    subject: Story | Event | None  # or the one that has taken it in
    headline: str = ""


def latest_on(scope: Scope, number: int) -> list[Decision]:
    """But for notes, which have a list of their own."""
    decisions = Decision.objects.not_undone().on(scope, number).exclude(action=Action.NOTE)
    return list(decisions.select_related("editor", "assignee").reverse()[:_LATEST_LISTED])


def of_editor(editor: User) -> DecisionQuerySet:
    return Decision.objects.not_undone().filter(editor=editor).select_related("assignee").reverse()


def hidden() -> QuerySet[Any]:
    """The scope, number and last change of each event and story that was hidden by itself, the latest first."""
    events, stories = (
        each.rows.objects.filter(pk__in=each.edited.objects.filter(hidden=True).values("pk"))
        .annotate(scope=Value(each.scope.value))
        .values_list("scope", "id", "changed_at")
        for each in (EDITABLE[Scope.EVENT], EDITABLE[Scope.STORY])
    )
    return events.union(stories).order_by("-changed_at", "-id", "scope")


def with_posts(decisions: Iterable[Decision]) -> list[DecisionEntry]:
    decisions = list(decisions)
    subjects = DecisionPost.objects.filter(decision__in=decisions)
    keys = dict(subjects.values_list("decision").annotate(Min("post")))
    posts = Post.objects.select_related("account").in_bulk(keys.values())
    rows = {scope.value: _current_rows(scope, decisions) for scope in Scope}
    return [DecisionEntry(each, posts.get(keys.get(each.pk)), rows[each.scope].get(each.target)) for each in decisions]


def _current_rows(scope: Scope, decisions: Iterable[Decision]) -> dict[int | None, Story | Event | None]:
    editable = EDITABLE[scope]
    current = editable.current_ids({each.target for each in decisions if each.scope == scope and each.target})
    rows = editable.rows.objects.in_bulk(current.values())
    return {number: rows.get(now) for number, now in current.items()}
