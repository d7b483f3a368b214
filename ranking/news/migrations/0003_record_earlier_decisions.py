"""Turns what stories and posts showed into decisions. Who edited a story was not kept, nor when, except for a pin."""

from collections.abc import Iterable
from typing import Any

from django.db import migrations
from django.db.models import Max

ROWS_AT_ONCE = 2000


def record_decisions(apps: Any, schema_editor: Any) -> None:
    models = apps.get_app_config("news")
    Decision, DecisionPost = models.get_model("Decision"), models.get_model("DecisionPost")

    def record(keys: Iterable[int], **fields: Any) -> None:
        decision = Decision.objects.create(**fields)
        DecisionPost.objects.bulk_create([DecisionPost(decision=decision, post_id=key) for key in keys], ROWS_AT_ONCE)

    for story in models.get_model("Story").objects.filter(settled=True).order_by("changed_at"):
        keys = enrol(models, story)
        # Merges and splits left no trace of their own, so any edited story may have been through one.
        record(keys, story=story.pk, action="group", made_at=None)
        if story.pinned_at:
            record(keys, story=story.pk, action="pin", made_at=story.pinned_at)
        if story.hidden:
            record(keys, story=story.pk, action="hide", made_at=None)
        if story.fact_check:
            record(keys, story=story.pk, action=story.fact_check, made_at=None)

    for rating in models.get_model("ImportanceRating").objects.order_by("rated_at"):
        record(
            [rating.post_id], action="rate", rating=rating.value, editor_id=rating.editor_id, made_at=rating.rated_at
        )
    for mark in models.get_model("NewsMark").objects.order_by("marked_at"):
        action = "news" if mark.is_news else "not-news"
        record([mark.post_id], action=action, editor_id=mark.editor_id, made_at=mark.marked_at)


def enrol(models: Any, story: Any) -> list[int]:
    """The posts are queued for scoring, which gives them their fingerprints."""
    Membership, PendingPost = models.get_model("Membership"), models.get_model("PendingPost")
    models.get_model("EditedStory").objects.create(
        pk=story.pk, pinned_at=story.pinned_at, hidden=story.hidden, fact_check=story.fact_check, in_force=True
    )
    answers = dict(story.reports.values_list("post", "post__news_mark__is_news"))
    Membership.objects.bulk_create(
        [Membership(post_id=key, story_id=story.pk, detected=is_news is None) for key, is_news in answers.items()],
        ROWS_AT_ONCE,
    )
    waiting = [PendingPost(post_id=key, stamp=0) for key in answers]
    PendingPost.objects.bulk_create(waiting, ROWS_AT_ONCE, ignore_conflicts=True)
    return list(answers)


def count_stories(apps: Any, schema_editor: Any) -> None:
    Story, MergedStory = apps.get_model("news", "Story"), apps.get_model("news", "MergedStory")
    # After a restore, a new story could get the id of a merged one.
    MergedStory.objects.filter(pk__in=Story.objects.values("pk")).delete()
    if last := max(model.objects.aggregate(last=Max("pk"))["last"] or 0 for model in (Story, MergedStory)):
        apps.get_model("news", "NewsState").objects.update_or_create(pk=1, defaults={"last_story": last})


class Migration(migrations.Migration):
    dependencies = [("news", "0002_decisions")]

    operations = [
        migrations.RunPython(record_decisions, migrations.RunPython.noop),
        migrations.RunPython(count_stories, migrations.RunPython.noop),
    ]
