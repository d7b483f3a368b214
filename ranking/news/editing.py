"""What editors do to posts and stories. Each change is on the page when its function returns."""

from collections.abc import Collection
from typing import Any

from django.utils import timezone

from ranking.news import stories
from ranking.news.models import DoubtfulPost, ImportanceRating, NewsMark, NewsState, Report, Story
from ranking.news.pipeline import backlog
from twitrank.errors import UserError
from twitrank.people.models import User
from twitrank.posts.models import Post


def mark_post(key: int, editor: User, is_news: bool | None) -> None:
    """None takes the mark back, and leaves the post to the model. A post that becomes news waits for the pipeline."""
    with stories.writing():
        post = _living_post(key)
        if is_news is None:
            NewsMark.objects.filter(post=post).delete()
        else:
            fields = {"is_news": is_news, "editor": editor, "marked_at": timezone.now()}
            NewsMark.objects.update_or_create(post=post, defaults=fields)
            DoubtfulPost.objects.filter(post=post).delete()
        if is_news is False:
            stories.withdraw([key])
        backlog.add(Post.objects.filter(pk=key))
        backlog.wake()


def rate_post(key: int, editor: User, value: int | None) -> None:
    with stories.writing():
        post = _living_post(key)
        if value is None:
            ImportanceRating.objects.filter(post=post, editor=editor).delete()
        else:
            fields = {"value": value, "rated_at": timezone.now()}
            ImportanceRating.objects.update_or_create(post=post, editor=editor, defaults=fields)


def pin(story_id: int, pinned: bool) -> None:
    with stories.writing():
        _decide(_living_story(story_id), pinned_at=timezone.now() if pinned else None)


def hide(story_id: int, hidden: bool) -> None:
    """Later posts on the same news join the hidden story, and stay hidden with it."""
    with stories.writing():
        _decide(_living_story(story_id), hidden=hidden)


def set_standing(story_id: int, standing: str) -> None:
    with stories.writing():
        _decide(_living_story(story_id), standing=standing)


def merge(kept_id: int, gone_id: int) -> None:
    """The merged story has the pin and the mark of either. Decisions that clash are not settled silently."""
    with stories.writing():
        kept, gone = _living_story(kept_id), _living_story(gone_id)
        if kept == gone:
            raise UserError("These are one story already.")
        if kept.standing and gone.standing and kept.standing != gone.standing:
            raise UserError(f"One story is marked {kept.standing} and the other {gone.standing}. Clear a mark first.")
        if kept.hidden != gone.hidden:
            raise UserError("One story is hidden and the other is not. Hide or show both first.")
        _decide(kept, standing=kept.standing or gone.standing, pinned_at=kept.pinned_at or gone.pinned_at)
        stories.absorb(kept.pk, gone.pk)


def split(story_id: int, keys: Collection[int]) -> Story:
    """Move some posts to a story of their own. It is hidden if this one is, and starts without a mark or a pin."""
    with stories.writing():
        story = _living_story(story_id)
        reports = Report.objects.filter(story=story, pk__in=keys)
        leaving = stories.as_members(reports)
        if not 0 < len(leaving) < story.posts:
            raise UserError("To split a story, tick some of its posts, but not all of them.")
        new = Story.objects.create(**stories.totals(leaving), hidden=story.hidden, settled=True)
        reports.update(story=new)
        _decide(story)
        stories.refresh([story.pk])
        return new


def _decide(story: Story, **fields: Any) -> None:
    Story.objects.filter(pk=story.pk).update(settled=True, changed_at=timezone.now(), **fields)
    NewsState.revise()


def _living_story(story_id: int) -> Story:
    """The story, or the one that took it in while the editor was reading."""
    if current := stories.current_ids([story_id]):
        return Story.objects.get(pk=current[story_id])
    raise UserError(f"There is no story {story_id}. Its posts may have been removed.")


def _living_post(key: int) -> Post:
    if post := Post.objects.filter(pk=key, deleted=False).first():
        return post
    raise UserError("That post has been deleted.")
