"""Derives what posts, stories and events show from the decisions that are not undone. It runs inside `writing()`."""

from collections import defaultdict

from ranking.news import stories
from ranking.news.decisions import assignments, memberships
from ranking.news.decisions.scopes import EDITABLE
from ranking.news.models import Action, Decision, ImportanceRating, NewsLabel, Scope
from ranking.news.models.decisions import ANSWERS, FACT_CHECKS, PINS, VISIBILITIES
from ranking.news.models.edited import Edited, gravest
from ranking.news.pipeline import backlog
from twitrank.posts.models import Post

_DECIDED = [field.name for field in Edited._meta.fields if not field.primary_key]


def update(scope: Scope, *numbers: int) -> None:
    """These stories or events, and those that got anything from them by a merge or a split."""
    editable = EDITABLE[scope]
    related, decisions = related_decisions(scope, set(numbers))
    edited: defaultdict[int | None, Edited] = defaultdict(editable.edited)
    for decision in decisions:
        _apply(decision, edited)
    undecided = related - edited.keys()
    for number in related:
        one = edited[number]
        one.in_force |= bool(one.pinned_at or one.hidden or one.fact_check or one.title)
        editable.edited.objects.filter(pk=number).update(**{name: getattr(one, name) for name in _DECIDED})
    if scope == Scope.EVENT:
        assignments.update(related, decisions)
    editable.release(undecided)
    editable.refresh(related)


def related_decisions(scope: Scope, numbers: set[int]) -> tuple[set[int], list[Decision]]:
    """These numbers with all that merges and splits tie them to, and the decisions on any of them, in order."""
    while True:
        decisions = list(Decision.objects.not_undone().on(scope, *numbers))
        named = {number for decision in decisions for number in (decision.target, decision.other) if number}
        if named <= numbers:
            return numbers, decisions
        numbers = numbers | named


def _apply(decision: Decision, edited: defaultdict[int | None, Edited]) -> None:
    one, action = edited[decision.target], decision.action
    if action in PINS:
        one.pinned_at = decision.made_at if action == Action.PIN else None
    elif action in VISIBILITIES:
        one.hidden = action == Action.HIDE
    elif action in FACT_CHECKS:
        one.fact_check, one.checked_by = "" if action == Action.UNMARK else action, decision.pk
    elif action == Action.RETITLE:
        one.title = decision.title
    else:
        one.in_force = True
    if action == Action.MERGE:
        _take_in(one, edited[decision.other], decision)
    elif action == Action.SPLIT:
        edited[decision.other].hidden, edited[decision.other].in_force = one.hidden, True


def _take_in(one: Edited, other: Edited, merge: Decision) -> None:
    one.pinned_at = one.pinned_at or other.pinned_at
    one.hidden |= other.hidden
    one.title = one.title or other.title
    # They are merged only while their fact checks agree, but an undo can set them at odds. The graver one then holds.
    if one.fact_check == other.fact_check == Action.CONFIRMED:
        one.checked_by = merge.pk  # which was made on the posts of both
    elif gravest(one.fact_check, other.fact_check) != one.fact_check:
        one.fact_check, one.checked_by = other.fact_check, other.checked_by


def update_post(key: int) -> None:
    """A post that is not news leaves the page at once. Any other change of answer waits for the pipeline."""
    labels = NewsLabel.objects.filter(pk=key)
    was_news = labels.values_list("is_news", flat=True).first()
    labels.delete()
    ImportanceRating.objects.filter(post=key).delete()
    label, ratings = _latest_on_post(key)
    ImportanceRating.objects.bulk_create(ratings)
    if label is None:
        memberships.drop_if_undecided(key)
    else:
        label.save()
        if not label.is_news:
            memberships.fill_fingerprints([key])
            stories.withdraw([key])
    is_news = label.is_news if label else None
    if is_news != was_news:
        backlog.rescore(Post.objects.filter(pk=key))


def _latest_on_post(key: int) -> tuple[NewsLabel | None, list[ImportanceRating]]:
    """The last editor's answer, and each editor's last rating."""
    label, ratings = None, {}
    for decision in Decision.objects.not_undone().on_post(key):
        editor, made_at = decision.editor_id, decision.made_at
        assert editor and made_at  # only decisions on stories can lack them
        if decision.action in ANSWERS:
            label = NewsLabel(
                post_id=key, is_news=decision.action == Action.NEWS, editor_id=editor, labelled_at=made_at
            )
        if decision.rating:
            ratings[editor] = ImportanceRating(post_id=key, editor_id=editor, value=decision.rating, rated_at=made_at)
        elif decision.action == Action.RATE:
            ratings.pop(editor, None)
    return label, list(ratings.values())
