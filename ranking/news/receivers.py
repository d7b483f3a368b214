from collections.abc import Collection, Sequence
from typing import Any

from django.dispatch import receiver

from ranking.marks import Mark, marks_wanted
from ranking.news import stories
from ranking.news.models import ImportanceRating, NewsMark, Report, Story
from ranking.news.pipeline import backlog
from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_went_live
from twitrank import sql
from twitrank.posts.signals import posts_erased, posts_in_use, posts_stored


@receiver([posts_stored, model_went_live])
def wake_the_pipeline(**kwargs: Any) -> None:
    if ModelVersion.objects.filter(kind="news", live=True).exists():
        backlog.wake()


@receiver(posts_erased)
def forget_erased_posts(keys: Sequence[int], **kwargs: Any) -> None:
    stories.withdraw(keys)
    backlog.clear(keys, unscored={})


@receiver(marks_wanted)
def tell_marks(keys: Collection[int], **kwargs: Any) -> dict[int, Mark]:
    """Hiding a story leaves its posts in search, so they keep its mark: a false claim must not lose its warning."""
    if not keys:
        return {}
    marked = sql.select(  # plain SQL, since every view of the front page asks
        "SELECT post_id, story_id, standing, hidden FROM news_report JOIN news_story ON news_story.id = story_id "
        f"WHERE standing <> '' AND post_id IN ({sql.marks(keys)})",
        list(keys),
    )
    return {
        key: Mark(standing, "" if hidden else Story(pk=story).get_absolute_url())
        for key, story, standing, hidden in marked
    }


@receiver(posts_in_use)
def keep_editors_work(keys: Sequence[int], **kwargs: Any) -> list[int]:
    """Expiry and undo spare posts that an editor marked or rated, and stories that one pinned or marked."""
    decided = Report.objects.exclude(story__pinned_at=None, story__standing="")
    return [
        key
        for rows in (NewsMark.objects.all(), ImportanceRating.objects.all(), decided)
        for key in rows.filter(post__in=keys).values_list("post", flat=True)
    ]
