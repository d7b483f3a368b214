"""Decisions as editors look them up, newest first."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Min

from ranking.news.models import Decision, DecisionPost, Scope
from ranking.news.models.decisions import DecisionQuerySet
from twitrank.people.models import User
from twitrank.posts.models import Post

_LATEST_LISTED = 20


class DecisionEntry(NamedTuple):
    decision: Decision
    post: Post | None  # the first that it was made on, unless they have all been removed


def latest_on(scope: Scope, number: int) -> list[Decision]:
    decisions = Decision.objects.not_undone().on(scope, number)
    return list(decisions.select_related("editor").reverse()[:_LATEST_LISTED])


def of_editor(editor: User) -> DecisionQuerySet:
    return Decision.objects.not_undone().filter(editor=editor).reverse()


def with_posts(decisions: Iterable[Decision]) -> list[DecisionEntry]:
    decisions = list(decisions)
    subjects = DecisionPost.objects.filter(decision__in=decisions)
    keys = dict(subjects.values_list("decision").annotate(Min("post")))
    posts = Post.objects.select_related("account").in_bulk(keys.values())
    return [DecisionEntry(decision, posts.get(keys.get(decision.pk))) for decision in decisions]
