"""A page reads in several queries, and another process may change its stories between any two."""

from itertools import count

import pytest
from django.db import connection, transaction

from ranking.news.decisions import actions
from ranking.news.models import Action, Decision
from tests.news.newsroom import FERRY, FERRY_AGAIN, RATES, UNSURE, story_of
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from twitrank.core.caching import clear_caches
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Post
from twitrank.posts.removal import remove_posts
from twitrank.posts.store import store

PAGES = [
    "/news/{story}/",
    "/news/",
    "/news/changes/?shown={lead}&latest=12",
    "/news/feed.atom",
    "/news/hidden/",
    "/news/doubtful/?q=ferry",
    "/news/decisions/",
    "/api/news",
    "/?q=ferry&story={story}",
    "/api/search?q=ferry",
]


def erase(story, other, editor):
    store([Deletion("x", post.source_id) for post in Post.objects.all()])


def remove(story, other, editor):
    for decision in Decision.objects.reverse():
        actions.undo(decision.pk, editor)
    remove_posts(list(Post.objects.values_list("pk", flat=True)))


def merge(story, other, editor):
    actions.merge(other.pk, story.pk, editor)


def statuses_with_a_change_before_each_query(client, address, change):
    for turn in count():
        queries = count()

        def interrupt(execute, *query, turn=turn, queries=queries):
            if next(queries) == turn:
                change()
            return execute(*query)

        clear_caches()
        with transaction.atomic():
            with connection.execute_wrapper(interrupt):
                status = client.get(address).status_code
            transaction.set_rollback(True)
        if next(queries) <= turn:
            return
        yield status


@pytest.mark.parametrize("change", [erase, remove, merge])
@pytest.mark.parametrize("page", PAGES)
def test_a_page_answers_whenever_its_stories_change(newsroom, editor, as_editor, page, change):
    story = newsroom.story(FERRY)
    *_, rates, mill = newsroom.publish(FERRY_AGAIN, UNSURE, RATES, "Mill burns near Karsholm", author="wire_desk")
    actions.decide(story.pk, editor, Action.DISPUTED)
    actions.decide(story_of(mill).pk, editor, Action.HIDE)
    address, other = page.format(story=story.pk, lead=story.lead_id), story_of(rates)
    statuses = set(statuses_with_a_change_before_each_query(as_editor, address, lambda: change(story, other, editor)))
    if page == "/news/{story}/":
        assert statuses == {200, 302 if change is merge else 404}
    else:
        assert statuses == {200}
