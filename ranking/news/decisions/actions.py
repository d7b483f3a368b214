"""What editors do to posts and stories. Each function records a decision, applies it, and returns it.

With `seen` (see decisions.log) it refuses to override a colleague's decision that the editor's page did not show.
"""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from ranking.news import stories
from ranking.news.decisions import log, memberships, replay
from ranking.news.models import Action, Decision, EditedStory, Membership, MergedStory, Report, Story
from ranking.news.models.decisions import ANSWERS, FACT_CHECKS, GROUPINGS, PINS, POST_ACTIONS, VISIBILITIES
from twitrank.core.errors import UserError
from twitrank.people.models import User
from twitrank.posts.models import Post

# The actions of `decide`, each with those that it replaces.
SWITCHES = {action: matter for matter in (PINS, VISIBILITIES, FACT_CHECKS) for action in matter}


@stories.writing()
def decide(story_id: int, editor: User, action: Action, seen: int | None = None) -> Decision:
    """Pin, hide or mark a story, or the reverse. Later posts on the same news join it, and share the decision."""
    story = _living_story(story_id)
    matter = Decision.objects.on_stories(story_id, story.pk).filter(action__in=[*SWITCHES[action], *GROUPINGS])
    if earlier := log.repeated(matter, editor, seen, action=action):
        return earlier
    log.refuse_unseen(matter.exclude(action=action), editor, seen)
    memberships.enrol(story.pk)
    decision = log.append(editor, action, _posts_of(story.pk), story=story.pk)
    replay.update_stories(story.pk)
    return decision


@stories.writing()
def merge(kept_id: int, gone_id: int, editor: User, seen: int | None = None) -> Decision:
    """The merged story has the pin and the mark of either. Decisions that clash are not resolved silently."""
    kept, gone = _living_story(kept_id), _living_story(gone_id)
    on_either = Decision.objects.on_stories(kept_id, gone_id, kept.pk, gone.pk)
    if earlier := log.repeated(on_either, editor, seen, action=Action.MERGE, story=kept_id, other_story=gone_id):
        return earlier
    log.refuse_unseen(on_either, editor, seen)
    if kept == gone:
        raise UserError("These are one story already.")
    if kept.fact_check and gone.fact_check and kept.fact_check != gone.fact_check:
        raise UserError(f"One story is marked {kept.fact_check} and the other {gone.fact_check}. Clear a mark first.")
    if kept.hidden != gone.hidden:
        raise UserError("One story is hidden and the other is not. Hide or show both first.")
    memberships.enrol(kept.pk)
    memberships.enrol(gone.pk)
    posts, moved = _posts_of(kept.pk), _posts_of(gone.pk)
    decision = log.append(editor, Action.MERGE, posts, moved, story=kept.pk, other_story=gone.pk)
    _join(kept.pk, gone.pk)
    return decision


@stories.writing()
def split(story_id: int, keys: Collection[int], editor: User, seen: int | None = None) -> Decision:
    """Move some posts to a story of their own. It is hidden if this one is, and starts without a mark or a pin."""
    story = _living_story(story_id)
    on_story = Decision.objects.on_stories(story_id, story.pk)
    earlier = log.repeated(on_story, editor, seen, action=Action.SPLIT, story=story.pk)
    if earlier and set(earlier.subjects.filter(moved=True).values_list("post", flat=True)) == set(keys):
        return earlier
    log.refuse_unseen(on_story, editor, seen)
    leaving = list(story.reports.filter(pk__in=keys).values_list("pk", flat=True))
    if not 0 < len(leaving) < story.posts:
        raise UserError("To split a story, tick some of its posts, but not all of them.")
    memberships.enrol(story.pk)
    [new_id] = stories.new_ids(1)
    decision = log.append(editor, Action.SPLIT, _posts_of(story.pk), leaving, story=story.pk, other_story=new_id)
    _separate(story.pk, new_id, Membership.objects.filter(pk__in=leaving))
    return decision


@stories.writing()
def answer(key: int, editor: User, action: Action, rating: int | None = None, seen: int | None = None) -> Decision:
    """Say whether a post is news, rate it, or both. Action.RATE with no rating takes the editor's rating away."""
    if not Post.objects.filter(pk=key, deleted=False).exists():
        raise UserError("That post has been deleted.")
    on_post = Decision.objects.on_post(key)
    if earlier := log.repeated(on_post, editor, seen, action=action, rating=rating):
        return earlier
    if action in ANSWERS:
        log.refuse_unseen(on_post.filter(action__in=ANSWERS).exclude(action=action), editor, seen)
    if action == Action.NOT_NEWS:
        _check_leaving(key, editor, seen)
    story_id = Report.objects.filter(pk=key).values_list("story", flat=True).first()
    decision = log.append(editor, action, [key], rating=rating, story=story_id)
    replay.update_post(key)
    return decision


@stories.writing()
def undo(decision_id: int, editor: User, seen: int | None = None) -> Decision:
    """Leave things as if the editor had never made this decision. Every other decision stands."""
    decision = Decision.objects.filter(pk=decision_id, undoes=None).first()
    if decision is None:
        raise UserError(f"There is no decision {decision_id} to undo.")
    if decision.editor_id != editor.pk:
        raise UserError("You can undo only your own decisions.")
    if earlier := Decision.objects.filter(undoes=decision).first():
        return earlier
    record = log.append(editor, Action.UNDO, undoes=decision)
    if decision.action in POST_ACTIONS:
        for key in decision.subjects.values_list("post", flat=True):
            if decision.action == Action.NEWS:
                _check_leaving(key, editor, seen)
            replay.update_post(key)
    elif decision.story and decision.other_story:
        _undo_grouping(decision, decision.story, decision.other_story)
    elif decision.story:
        replay.update_stories(decision.story)
    return record


@stories.writing()
def undo_answer(key: int, editor: User, seen: int | None = None) -> Decision:
    if own := Decision.objects.not_undone().on_post(key).filter(editor=editor, action__in=ANSWERS).last():
        return undo(own.pk, editor, seen)
    raise UserError("You have no answer on this post to undo.")


def _check_leaving(key: int, editor: User, seen: int | None) -> None:
    """A post that leaves the page may take with it a story that a colleague has just pinned or marked."""
    story_ids = Report.objects.filter(pk=key).values_list("story", flat=True)
    log.refuse_unseen(Decision.objects.on_stories(*story_ids), editor, seen)


def _undo_grouping(decision: Decision, story_id: int, other_id: int) -> None:
    if later := Decision.objects.not_undone().on_stories(story_id, other_id).filter(pk__gt=decision.pk).last():
        raise UserError(
            f"A later decision rests on this one: “{later}”, by {later.editor}. "
            "It must be undone first; or merge or split the stories yourself."
        )
    if decision.action == Action.SPLIT:
        return _join(story_id, other_id)
    moved = decision.subjects.filter(moved=True).values("post")
    # Of the posts that have joined since, the copies follow their originals.
    copies = Report.objects.filter(story=story_id, wording__in=Report.objects.filter(pk__in=moved).values("wording"))
    later_copies = list(copies.exclude(pk__in=decision.subjects.values("post")).values_list("pk", flat=True))
    MergedStory.objects.filter(pk=other_id).delete()
    _separate(story_id, other_id, Membership.objects.filter(Q(pk__in=moved) | Q(pk__in=later_copies)))


def _join(kept_id: int, gone_id: int) -> None:
    Membership.objects.filter(story=gone_id).update(story=kept_id)
    stories.absorb(kept_id, gone_id)
    replay.update_stories(kept_id, gone_id)


def _separate(story_id: int, other_id: int, leaving: QuerySet[Membership]) -> None:
    EditedStory.objects.get_or_create(pk=other_id)
    leaving.update(story=other_id)
    Report.objects.filter(story=story_id, post__membership__story=other_id).update(story=other_id)
    replay.update_stories(story_id, other_id)


def _posts_of(story_id: int) -> list[int]:
    return list(Membership.objects.filter(story=story_id).values_list("pk", flat=True))


def _living_story(story_id: int) -> Story:
    """The story, or the one that took it in while the editor was reading."""
    if story := Story.objects.filter(pk__in=stories.current_ids([story_id]).values()).first():
        return story
    raise UserError(f"There is no story {story_id}. Its posts may have been removed.")
