"""Derives what stories and posts show from the decisions that are not undone. It all runs inside `writing()`."""

from collections import defaultdict

from ranking.news import stories
from ranking.news.decisions import memberships
from ranking.news.models import Action, Decision, EditedStory, ImportanceRating, NewsLabel
from ranking.news.models.decisions import ANSWERS, FACT_CHECKS, PINS, VISIBILITIES
from ranking.news.pipeline import backlog
from twitrank.posts.models import Post

# Stories are merged only while their fact checks agree, but an undo can set them at odds. The graver one then holds.
_GRAVITY = ("", "confirmed", "disputed", "false")


def update_stories(*story_ids: int) -> None:
    """These stories, and those that got anything from them by a merge or a split."""
    related, decisions = _related(set(story_ids))
    edited: defaultdict[int | None, EditedStory] = defaultdict(EditedStory)
    for decision in decisions:
        _apply(decision, edited)
    for story_id, story in edited.items():
        story.pk = story_id
        story.in_force |= bool(story.pinned_at or story.hidden or story.fact_check)
        story.save()
    memberships.release(related - edited.keys())
    stories.refresh(related)


def _related(story_ids: set[int]) -> tuple[set[int], list[Decision]]:
    while True:
        decisions = list(Decision.objects.not_undone().on_stories(*story_ids))
        named = {story for decision in decisions for story in (decision.story, decision.other_story) if story}
        if named <= story_ids:
            return story_ids, decisions
        story_ids = story_ids | named


def _apply(decision: Decision, edited: defaultdict[int | None, EditedStory]) -> None:
    story, action = edited[decision.story], decision.action
    if action in PINS:
        story.pinned_at = decision.made_at if action == Action.PIN else None
    elif action in VISIBILITIES:
        story.hidden = action == Action.HIDE
    elif action in FACT_CHECKS:
        story.fact_check = "" if action == Action.UNMARK else action
    else:
        story.in_force = True
    if action == Action.MERGE:
        other = edited[decision.other_story]
        story.pinned_at = story.pinned_at or other.pinned_at
        story.hidden |= other.hidden
        story.fact_check = max(story.fact_check, other.fact_check, key=_GRAVITY.index)
    elif action == Action.SPLIT:
        edited[decision.other_story] = EditedStory(hidden=story.hidden, in_force=True)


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
