"""Quiet hours, the cap, and what happens to an alert while it waits."""

from datetime import UTC, datetime, time

import pytest

from ranking.beats.models import Beat
from ranking.inbox.models import Message
from ranking.news.decisions.actions import decide
from ranking.news.models import Action, Scope
from tests.beats.test_alerts import BLAST, BLAST_AGAIN, DERAILED
from tests.news.newsroom import story_of
from twitrank.posts.removal import remove_posts

OTHERS = [
    "Governor signs the water bill in Austin, Texas",
    "Dallas airport grounds flights after a radar failure",
    "Teachers begin a strike across El Paso",
]
QUIET = {"quiet_from": time(19), "quiet_until": time(22), "time_zone": "Asia/Shanghai"}  # 11:00 to 14:00 UTC


def test_past_the_cap_alerts_are_gathered_into_one(desk):
    desk.change(hourly_cap=2)
    for text in (BLAST, DERAILED, *OTHERS):
        desk.post(text)
    assert desk.messages() == [[BLAST], [DERAILED]]
    desk.wait(minutes=59)
    assert desk.messages() == []
    desk.wait(minutes=1)
    assert desk.messages() == [OTHERS]
    assert Message.objects.latest("pk").title == "3 alerts in Texas"


def test_the_cap_holds_for_posts_that_arrive_together(desk, monkeypatch):
    monkeypatch.setattr("ranking.beats.alerts.release._MOST_GATHERED", 2)
    desk.change(hourly_cap=1)
    for text in (BLAST, DERAILED, *OTHERS):
        desk.store(text)
    assert len(desk.messages()) == 1
    desk.wait(hours=1)
    [[*quoted, rest]] = desk.messages()
    assert (len(quoted), rest) == (2, "The beat’s page has 2 more alerts.")


def test_quiet_hours_hold_alerts_until_they_end_in_the_beats_zone(desk):
    desk.change(**QUIET)
    desk.post(BLAST)
    desk.post(DERAILED)
    desk.wait(minutes=119)
    assert desk.messages() == []
    desk.wait(minutes=1)
    assert desk.messages() == [[BLAST, DERAILED]]
    desk.post(OTHERS[0])
    assert desk.messages() == [[OTHERS[0]]]


@pytest.mark.parametrize(
    ("now", "end"),
    [
        ("2026-03-07 02:59", None),
        ("2026-03-07 03:00", "2026-03-07 12:00"),
        ("2026-03-07 11:59", "2026-03-07 12:00"),
        ("2026-03-07 12:00", None),
        ("2026-03-08 04:00", "2026-03-08 11:00"),  # the clocks go forward that night
    ],
)
def test_quiet_hours_cross_midnight_and_follow_summer_time(now, end):
    def utc(text):
        return text and datetime.fromisoformat(text).replace(tzinfo=UTC)

    beat = Beat(quiet_from=time(22), quiet_until=time(7), time_zone="America/New_York")
    assert beat.end_of_quiet(utc(now)) == utc(end)


def test_ending_quiet_hours_sends_what_waited_and_turning_alerts_off_drops_it(desk):
    desk.change(**QUIET)
    desk.post(BLAST)
    desk.change(quiet_from=None, quiet_until=None)
    assert desk.messages() == [[BLAST]]
    desk.change(**QUIET)
    desk.post(DERAILED)
    desk.change(alerts_since=None)
    desk.wait(hours=3)
    assert desk.messages() == []


def test_what_is_hidden_or_erased_while_it_waits_is_not_sent(desk, editor):
    desk.change(**QUIET)
    erased, hidden = desk.post(BLAST), story_of(desk.post(DERAILED))
    desk.post(BLAST_AGAIN, "neighbour")
    remove_posts([erased.pk])
    decide(hidden.event_id, editor, Action.HIDE, scope=Scope.EVENT)
    desk.wait(hours=3)
    assert desk.messages() == [[BLAST_AGAIN]]


def test_a_person_removed_while_it_waits_gets_nothing(desk, reader):
    desk.change(**QUIET)
    desk.post(BLAST)
    reader.is_active = False
    reader.save()
    desk.wait(hours=3)
    assert desk.messages() == []
