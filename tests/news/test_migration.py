import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ranking.news.decisions import actions
from ranking.news.models import Action, Decision, ImportanceRating, NewsLabel, Story
from tests.factories import NOON, make_posts
from tests.news.newsroom import CHATTER, FERRY, RATES, story_of
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store

FIRST = ("news", "0001_initial")


def add_story(model, post, **fields):
    sums = dict.fromkeys(["posts", "accounts", "importance", "weight", "heat"], 1)
    story = model("Story").objects.create(lead_id=post.pk, first_at=NOON, last_at=NOON, **sums, **fields)
    model("Report").objects.create(
        post_id=post.pk, story=story, posted_at=NOON, is_repost=False, importance=1, clarity=1, wording=post.pk
    )


@pytest.fixture
def upgraded(transactional_db, editor):
    """The posts of a site on which, under the first schema, editors had done a bit of everything."""
    ferry, rates, chatter = posts = make_posts(FERRY, RATES, CHATTER)
    executor = MigrationExecutor(connection)
    executor.migrate([FIRST])
    model = executor.loader.project_state(FIRST).apps.get_app_config("news").get_model
    add_story(model, ferry, id=5, settled=True, hidden=True, standing="false", pinned_at=NOON)
    add_story(model, rates, id=6)
    model("MergedStory").objects.create(id=9, into_id=5)
    model("NewsMark").objects.create(post_id=chatter.pk, editor_id=editor.pk, is_news=False, marked_at=NOON)
    model("ImportanceRating").objects.create(post_id=chatter.pk, editor_id=editor.pk, value=2, rated_at=NOON)
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    return posts


def test_what_editors_had_done_becomes_decisions_that_last(upgraded, newsroom, editor, admin):
    ferry, _, chatter = upgraded
    assert list(Decision.objects.values_list("action", "editor", "made_at", "subjects__post")) == [
        ("group", None, None, ferry.pk),
        ("pin", None, NOON, ferry.pk),
        ("hide", None, None, ferry.pk),
        ("false", None, None, ferry.pk),
        ("rate", editor.pk, NOON, chatter.pk),
        ("not-news", editor.pk, NOON, chatter.pk),
    ]

    store([Deletion("x", ferry.source_id)])
    [copy] = newsroom.publish(FERRY)
    actions.undo(actions.decide(5, admin, Action.SHOW).pk, admin)
    story = story_of(copy)
    assert (story.pk, story.hidden, story.fact_check, story.pinned_at) == (5, True, "false", NOON)

    actions.undo(actions.answer(chatter.pk, admin, Action.NEWS, 5).pk, admin)
    assert list(NewsLabel.objects.values_list("editor", "is_news")) == [(editor.pk, False)]
    assert ImportanceRating.objects.get().value == 2

    newsroom.publish("Mill burns near the coast road")
    assert Story.objects.latest("pk").pk == 10
