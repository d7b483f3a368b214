import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from judging.feeds.models import Feed, Headline
from judging.queries.models import Suggestion

RELEASED = ("queries", "0002_query_purging")


@pytest.mark.django_db(transaction=True)
def test_headlines_keep_their_feed_and_suggestion_back_to_the_released_tables_and_forward():
    feed, suggestion = Feed.objects.create(url="https://wire.example/rss"), Suggestion.objects.create()
    suggestion.headlines.add(Headline.objects.create(key=1, text="Grouped", feed=feed))
    Headline.objects.create(key=2, text="Alone")
    expected = [("Grouped", feed.pk, suggestion.pk), ("Alone", None, None)]

    executor = MigrationExecutor(connection)
    try:
        executor.migrate([RELEASED])
        released = executor.loader.project_state(RELEASED).apps.get_model("queries", "Headline")
        assert list(released.objects.order_by("key").values_list("text", "feed", "suggestion")) == expected
    finally:
        MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    assert list(Headline.objects.order_by("key").values_list("text", "feed", "suggestions")) == expected
