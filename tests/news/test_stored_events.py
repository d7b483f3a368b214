from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from ranking.news import events, stories
from ranking.news.models import Event, MergedEvent, Report, Story
from ranking.news.pipeline import backlog, neighbours, storage
from ranking.news.signals import posts_scored
from tests.factories import make_posts
from tests.news.newsroom import RATES, story_of, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.test_event_grouping import SHOOTING
from twitrank.posts.models import Post

OHIO = [text.format(town="Karsholm", state="Ohio") for text in SHOOTING]
TEXAS = [text.format(town="Torvik", state="Texas") for text in SHOOTING]


def event_ids(posts):
    return [story_of(post).event_id for post in posts]


def assert_events_add_up():
    stored = {event.pk: event for event in Event.objects.all()}
    assert stored.keys() == set(Story.objects.values_list("event", flat=True))
    for event in stored.values():
        totals = events.totals(events.as_rows(event.stories.all()))
        for name in ("story_count", "posts", "first_at", "developed_at", "last_at", "hidden"):
            assert getattr(event, name) == totals[name], name


@pytest.mark.parametrize("piece", [1, 1000])
@pytest.mark.parametrize("read_whole", [2, 200])
def test_events_add_up_however_they_are_saved(newsroom, monkeypatch, piece, read_whole):
    monkeypatch.setattr(storage, "_PIECE", piece)
    monkeypatch.setattr(events, "_READ_WHOLE", read_whole * 2)
    ohio = newsroom.publish(*OHIO[:3], RATES)[:3] + newsroom.publish(*OHIO[3:], OHIO[0])
    texas = newsroom.publish(*TEXAS)
    assert len(set(event_ids(ohio))) == len(set(event_ids(texas))) == 1
    assert sorted(Event.objects.values_list("posts", flat=True)) == [1, 6, 7]
    assert_events_add_up()


def test_a_recent_story_moves_to_the_event_that_it_fits_better(newsroom):
    ohio, texas = newsroom.publish(*OHIO), newsroom.publish(*TEXAS)
    misplaced = story_of(texas[-1])
    assert misplaced != story_of(texas[0])
    with stories.writing():
        events.move([misplaced.pk], story_of(ohio[0]).event_id)
    newsroom.publish(TEXAS[0])
    assert set(event_ids(texas)) == {misplaced.event_id} != set(event_ids(ohio))
    assert_events_add_up()


def test_an_event_keeps_its_id_as_it_grows_and_ends_with_its_last_post(newsroom):
    posts = newsroom.publish(*OHIO[:2])
    [event_id] = set(event_ids(posts))
    for text in OHIO[2:]:
        posts += newsroom.publish(text)
    assert set(event_ids(posts)) == {event_id}
    with stories.writing():
        stories.withdraw([post.pk for post in posts[:4]])
    assert Event.objects.get(pk=event_id).posts == 2
    with stories.writing():
        stories.withdraw([post.pk for post in posts[4:]])
    assert not Event.objects.exists() and not MergedEvent.objects.exists()


def test_stories_from_before_events_are_grouped_when_scored_again(newsroom):
    posts = newsroom.publish(*OHIO, *TEXAS)
    story_ids = [story_of(post).pk for post in posts]
    with stories.writing():
        Story.objects.update(event=F("id"))
        Report.objects.update(places=None)
        events.refresh(story_ids)
        backlog.add(Post.objects.all())
    newsroom.work()
    assert [story_of(post).pk for post in posts] == story_ids
    assert sorted(Event.objects.values_list("posts", flat=True)) == [6, 6]
    assert [events.current_ids([pk])[pk] for pk in story_ids] == event_ids(posts)
    assert_events_add_up()


def test_an_event_is_found_again_behind_more_reports_than_are_compared(newsroom, monkeypatch):
    monkeypatch.setattr(neighbours, "NEIGHBOURS", 6)
    now = timezone.now()
    ohio = newsroom.publish(*OHIO[:5], created_at=now - timedelta(hours=9))
    make_posts(*map(unrelated, range(8)), created_at=now - timedelta(hours=4))
    newsroom.work()
    assert event_ids(newsroom.publish(OHIO[5], created_at=now)) == event_ids(ohio[:1])


def test_a_signal_follows_the_saving_of_a_step_and_an_empty_one(newsroom):
    events_seen = []

    def listen(**kwargs):
        events_seen.append(Event.objects.count())

    posts_scored.connect(listen)
    newsroom.publish(*OHIO[:3], RATES)
    assert events_seen == [2, 2]
