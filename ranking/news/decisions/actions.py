"""What editors do to posts, stories and events. Each function records a decision, applies it, and returns it.

With `seen` (see decisions.log) it refuses to override a colleague's decision that the editor's page did not show.
"""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from ranking.news import stories
from ranking.news.decisions import log, replay
from ranking.news.decisions.marks import checked_links, checked_reason
from ranking.news.decisions.scopes import EDITABLE
from ranking.news.models import Action, Decision, EditedEvent, Event, FactCheck, Membership, Report, Scope, Story
from ranking.news.models.decisions import (
    ANSWERS,
    FACT_CHECKS,
    GROUPINGS,
    HANDOVERS,
    PINS,
    POST_ACTIONS,
    TITLES,
    VISIBILITIES,
)
from ranking.news.models.edited import Edited
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.models import User
from twitrank.posts.models import Post

LONGEST_TITLE = 200
# The actions of `decide`, each with those that it replaces.
SWITCHES = {action: matter for matter in (PINS, VISIBILITIES, FACT_CHECKS, TITLES) for action in matter}


@stories.writing()
def decide(
    number: int,
    editor: User,
    action: Action,
    seen: int | None = None,
    *,
    scope: Scope = Scope.STORY,
    title: str = "",
    reason: str = "",
    evidence: str = "",
) -> Decision:
    """Pin, hide, mark or retitle, or the reverse. Later posts on the same news join it, and share the decision."""
    if len(title) > LONGEST_TITLE:
        raise UserError(gettext("A headline may have {longest_title} characters at most.", longest_title=LONGEST_TITLE))
    what: dict[str, Any] = {
        "action": action,
        "title": title,
        "remark": checked_reason(reason),
        "evidence": checked_links(evidence),
    }
    editable = EDITABLE[scope]
    row = editable.find(number)
    matter = Decision.objects.on(scope, number, row.pk).filter(action__in=[*SWITCHES[action], *GROUPINGS])
    log.refuse_unseen(matter.exclude(**what), editor, seen)
    if isinstance(row, Story):
        _check_against_event(row, editor, action, seen)
    elif action == Action.SHOW and row.hidden and not _own(scope, row.pk).hidden:
        raise UserError(
            gettext("Each of this event’s stories was hidden by itself. Show those that readers should see.")
        )
    elif action == Action.UNPIN and (unpinned := _unpin_stories(row.pk, editor, seen)):
        return unpinned
    if earlier := log.repeated(matter, editor, seen, **what):
        return earlier
    editable.enrol(row.pk)
    decision = log.append(editor, posts=_keys(editable.members(row.pk)), scope=scope, target=row.pk, **what)
    replay.update(scope, row.pk)
    return decision


def _check_against_event(story: Story, editor: User, action: Action, seen: int | None) -> None:
    """Nothing is called done that the story's event would leave without effect."""
    on_event = Decision.objects.on(Scope.EVENT, story.event_id)
    if action in FACT_CHECKS:
        log.refuse_unseen(on_event.filter(action__in=FACT_CHECKS).exclude(action=action), editor, seen)
    if action == Action.SHOW and EditedEvent.objects.filter(pk=story.event_id, hidden=True).exists():
        raise UserError(gettext("This story is hidden with its event. Show the event, or split the story off it."))
    if action == Action.UNMARK and story.fact_check and not _own(Scope.STORY, story.pk).fact_check:
        raise UserError(gettext("This story has its event’s mark. Clear that, or split the story off the event."))


def _unpin_stories(event_id: int, editor: User, seen: int | None) -> Decision | None:
    """An event's card is pinned by any of its stories. Returns the last decision, if none on the event is needed."""
    shown = Story.objects.filter(event=event_id, hidden=False)
    for story_id in shown.filter(pinned_at__isnull=False).values_list("pk", flat=True):
        decide(story_id, editor, Action.UNPIN, seen)
    if _own(Scope.EVENT, event_id).pinned_at:
        return None
    pins = Decision.objects.filter(scope=Scope.STORY, target__in=shown.values("pk"), action__in=PINS)
    return log.repeated(pins, editor, seen, action=Action.UNPIN)


@stories.writing()
def merge(kept_id: int, gone_id: int, editor: User, seen: int | None = None, *, scope: Scope = Scope.STORY) -> Decision:
    """The merged one has the pin, the mark and the title of either. Decisions that clash are not resolved silently."""
    editable = EDITABLE[scope]
    kept, gone = editable.find(kept_id), editable.find(gone_id)
    on_either = Decision.objects.on(scope, kept_id, gone_id, kept.pk, gone.pk)
    if earlier := log.repeated(on_either, editor, seen, action=Action.MERGE, target=kept_id, other=gone_id):
        return earlier
    log.refuse_unseen(on_either, editor, seen)
    if kept == gone:
        raise UserError(gettext("These are one {scope} already.", scope=scope.noun))
    editable.check_join(kept.pk, gone.pk)
    _refuse_clash(scope, kept, gone)
    editable.enrol(kept.pk)
    editable.enrol(gone.pk)
    posts, moved = _keys(editable.members(kept.pk)), _keys(editable.members(gone.pk))
    left_event = gone.event_id if isinstance(gone, Story) else None
    numbers = {"target": kept.pk, "other": gone.pk, "left_event": left_event}
    decision = log.append(editor, Action.MERGE, posts, moved, scope=scope, **numbers)
    editable.join(kept.pk, gone.pk)
    replay.update(scope, kept.pk, gone.pk)
    return decision


def _refuse_clash(scope: Scope, kept: Story | Event, gone: Story | Event) -> None:
    own = _own(scope, kept.pk), _own(scope, gone.pk)
    if kept.fact_check and gone.fact_check and kept.fact_check != gone.fact_check:
        raise UserError(
            gettext(
                "One {scope} is marked {fact_check} and the other {other}. Clear a mark first.",
                scope=scope.noun,
                fact_check=FactCheck(kept.fact_check).word,
                other=FactCheck(gone.fact_check).word,
            )
        )
    if own[0].hidden != own[1].hidden or (scope == Scope.STORY and kept.hidden != gone.hidden):
        raise UserError(
            gettext("One {scope} is hidden and the other is not. Hide or show both first.", scope=scope.noun)
        )
    if kept.title and gone.title and kept.title != gone.title:
        raise UserError(gettext("Each {scope} has a title by an editor. Clear one first.", scope=scope.noun))


@stories.writing()
def split(
    number: int, parts: Collection[int], editor: User, seen: int | None = None, *, scope: Scope = Scope.STORY
) -> Decision:
    """Move some posts to a new story, or stories to a new event. That is hidden if this is, and inherits no more."""
    editable = EDITABLE[scope]
    row = editable.find(number)
    on_it = Decision.objects.on(scope, number, row.pk)
    earlier = log.repeated(on_it, editor, seen, action=Action.SPLIT, target=row.pk)
    if earlier and _moved_parts(earlier) == set(parts):
        return earlier
    log.refuse_unseen(on_it, editor, seen)
    editable.enrol(row.pk)
    leaving = editable.leaving(row.pk, parts)
    if leaving is None:
        raise UserError(
            gettext(
                "To split this {scope}, tick some of its {part_names}, but not all of them.",
                scope=scope.noun,
                part_names=editable.part_names,
            )
        )
    [new_id] = stories.new_ids(1)
    posts = _keys(editable.members(row.pk))
    decision = log.append(editor, Action.SPLIT, posts, _keys(leaving), scope=scope, target=row.pk, other=new_id)
    editable.split(row.pk, new_id, leaving)
    replay.update(scope, row.pk, new_id)
    return decision


def _moved_parts(split: Decision) -> set[int]:
    part = "post" if split.scope == Scope.STORY else "post__membership__story"
    return set(split.subjects.filter(moved=True).values_list(part, flat=True))


@stories.writing()
def answer(key: int, editor: User, action: Action, rating: int | None = None, seen: int | None = None) -> Decision:
    """Say whether a post is news, rate it, or both. Action.RATE with no rating takes the editor's rating away."""
    if not Post.objects.filter(pk=key, deleted=False).exists():
        raise UserError(gettext("That post has been deleted."))
    on_post = Decision.objects.on_post(key)
    if earlier := log.repeated(on_post, editor, seen, action=action, rating=rating):
        return earlier
    if action in ANSWERS:
        log.refuse_unseen(on_post.filter(action__in=ANSWERS).exclude(action=action), editor, seen)
    if action == Action.NOT_NEWS:
        _check_leaving(key, editor, seen)
    story_id = Report.objects.filter(pk=key).values_list("story", flat=True).first()
    decision = log.append(editor, action, [key], rating=rating, target=story_id)
    replay.update_post(key)
    return decision


@stories.writing()
def undo(decision_id: int, editor: User, seen: int | None = None) -> Decision:
    """Leave things as if the editor had never made this decision. Every other decision stands."""
    decision = Decision.objects.filter(pk=decision_id, undoes=None).first()
    if decision is None:
        raise UserError(gettext("There is no decision {decision_id} to undo.", decision_id=decision_id))
    if decision.editor_id != editor.pk:
        raise UserError(gettext("You can undo only your own decisions."))
    if earlier := Decision.objects.filter(undoes=decision).first():
        return earlier
    record = log.append(editor, Action.UNDO, undoes=decision)
    if decision.action in POST_ACTIONS:
        for key in decision.subjects.values_list("post", flat=True):
            if decision.action == Action.NEWS:
                _check_leaving(key, editor, seen)
            replay.update_post(key)
    elif decision.target and decision.other:
        _undo_grouping(decision, decision.target, decision.other)
    elif decision.target:
        replay.update(Scope(decision.scope), decision.target)
    return record


@stories.writing()
def undo_answer(key: int, editor: User, seen: int | None = None) -> Decision:
    if own := Decision.objects.not_undone().on_post(key).filter(editor=editor, action__in=ANSWERS).last():
        return undo(own.pk, editor, seen)
    raise UserError(gettext("You have no answer on this post to undo."))


def _check_leaving(key: int, editor: User, seen: int | None) -> None:
    """A post that leaves the page may take with it a story or an event that a colleague has just pinned or marked."""
    for story in Story.objects.filter(reports=key).select_related("event"):
        log.refuse_unseen(Decision.objects.on(Scope.STORY, story.pk), editor, seen)
        if story.event.story_count == 1:
            log.refuse_unseen(Decision.objects.on(Scope.EVENT, story.event_id), editor, seen)


def _undo_grouping(decision: Decision, number: int, other: int) -> None:
    editable = EDITABLE[decision.scope]
    since = Decision.objects.not_undone().on(editable.scope, number, other).filter(pk__gt=decision.pk)
    if later := since.exclude(action__in=HANDOVERS, target=number).last():  # those can stay where they are
        raise UserError(
            gettext(
                "A later decision rests on this one: “{later}”, by {editor}. It must be undone first; or merge or"
                " split them yourself.",
                later=later,
                editor=later.editor,
            )
        )
    if decision.action == Action.SPLIT:
        editable.check_join(number, other)
        editable.join(number, other)
    else:
        editable.unmerge(decision, number, other)
    replay.update(editable.scope, number, other)


def _own(scope: Scope, number: int) -> Edited:
    """What was decided on it itself, and not on its event or its stories."""
    edited = EDITABLE[scope].edited
    return edited.objects.filter(pk=number).first() or edited()


def _keys(members: QuerySet[Membership]) -> list[int]:
    return list(members.values_list("pk", flat=True))
