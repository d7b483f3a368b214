"""Decisions as editors look them up, newest first."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Min, QuerySet, Value

from ranking.news.decisions.scopes import EDITABLE
from ranking.news.models import Decision, DecisionPost, Scope
from ranking.news.models.decisions import DecisionQuerySet
from twitrank.people.models import User
from twitrank.posts.models import Post

_LATEST_LISTED = 20


class DecisionEntry(NamedTuple):
    decision: Decision
    post: Post | None  # the first that it was made on, unless they have all been removed
    address: str  # of the story's or the event's page; empty if there is none


def latest_on(scope: Scope, number: int) -> list[Decision]:
    decisions = Decision.objects.not_undone().on(scope, number)
    return list(decisions.select_related("editor").reverse()[:_LATEST_LISTED])


def of_editor(editor: User) -> DecisionQuerySet:
    return Decision.objects.not_undone().filter(editor=editor).reverse()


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
    addresses = {
        (scope, number): address for scope in Scope for number, address in _addresses(scope, decisions).items()
    }
    return [
        DecisionEntry(each, posts.get(keys.get(each.pk)), addresses.get((Scope(each.scope), each.target or 0), ""))
        for each in decisions
    ]


def _addresses(scope: Scope, decisions: Iterable[Decision]) -> dict[int, str]:
    editable = EDITABLE[scope]
    current = editable.current_ids({each.target for each in decisions if each.scope == scope and each.target})
    rows = editable.rows.objects.only("pk").in_bulk(current.values())
    return {number: rows[now].get_absolute_url() for number, now in current.items() if now in rows}
