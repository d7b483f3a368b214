from datetime import timedelta

import pytest
from django.utils import timezone

from ranking.beats.models import Beat, Importance, Sureness
from ranking.beats.readers import note
from ranking.inbox.models import Entry, Item
from ranking.news.decisions.actions import decide, merge, undo
from ranking.news.models import Action, Scope
from tests.factories import make_user
from tests.news.newsroom import story_of

BLAST = "Explosion tears through a chemical plant in Houston"
BLAST_AGAIN = "Houston chemical plant explosion sends smoke over the east side"
DERAILED = "Freight train derails near Amarillo and blocks the interstate"


def toll(dead):
    return f"{dead} people killed in Houston chemical plant explosion, officials say"


def test_a_new_event_is_told_once_with_its_source_and_its_page(desk, reader):
    post = desk.post(BLAST)
    assert desk.messages() == [[BLAST]]
    item = Item.objects.get()
    assert (item.detail, item.post) == ("New event · @wire · One account so far", post)
    assert item.path == story_of(post).event.get_absolute_url()
    assert (Entry.objects.get().person, item.message.title) == (reader, "Texas")
    desk.wait(hours=2)
    desk.post(BLAST_AGAIN, "neighbour")
    assert desk.messages() == []


def test_other_places_talk_and_exclusions_raise_nothing(desk):
    desk.change(exclusions="freight")
    for text in ("Explosion tears through a mine in Ohio", "lol my cat loves Houston", DERAILED):
        desk.post(text)
    assert desk.messages() == []


def test_a_stranger_needs_a_second_account_in_words_of_its_own(desk):
    desk.post(BLAST, "first")
    desk.post(BLAST, "copier")
    desk.post(f"RT @first: {BLAST}", "sharer")
    assert desk.messages() == []
    desk.post("Chemical plant explosion tears through storage tanks, firefighters say", "second")
    assert desk.messages() == [[BLAST]]


def test_an_article_that_two_strangers_share_counts_as_an_outlets_word(desk):
    desk.post(BLAST, "first", link="https://example.org/blast")
    desk.post(BLAST, "first", link="https://example.org/blast?again")
    assert desk.messages() == []
    desk.post(BLAST, "second", link="https://example.org/blast")
    assert desk.messages() == [[BLAST]]


@pytest.mark.parametrize(
    ("settings", "author", "text", "is_told"),
    [
        ({"sureness": Sureness.FIRST_REPORT, "importance": Importance.ANY}, "stranger", BLAST, True),
        ({"sureness": Sureness.WIDELY_REPORTED}, "wire", BLAST, False),
        ({"importance": Importance.MAJOR}, "wire", BLAST, False),
        ({"accounts": "@stranger", "importance": Importance.ANY}, "stranger", BLAST, True),
        ({"alerts_since": None}, "wire", BLAST, False),
        ({"places": "湖北"}, "wire", "武汉一化工厂发生爆炸，消防正在扑救", True),
        ({"places": "", "words": "炸"}, "wire", "武汉一化工厂发生爆炸，消防正在扑救", True),
        ({"places": "Karsholm"}, "wire", "Ferry sinks off Karsholm with 40 passengers on board", True),
        ({"places": "", "language": "zh"}, "wire", BLAST, False),
        ({"places": ""}, "wire", BLAST, True),
    ],
)
def test_the_owner_chooses_what_is_told(desk, settings, author, text, is_told):
    desk.change(**settings)
    desk.post(text, author)
    assert len(desk.messages()) == is_told


def test_a_place_named_in_passing_does_not_bring_in_a_large_event(desk):
    details = ("roofs", "bridges", "schools", "harbour", "airport", "farms", "dams", "roads", "mills")
    for number, detail in enumerate(details):
        desk.post(f"Cyclone Varda wrecks {detail} on the Kenya coast", f"account{number}")
    post = desk.post("Cyclone Varda wrecks Kenya coast as Houston charity offers help")
    assert story_of(post).event.posts == 10
    assert desk.messages() == []
    desk.post(harm := "Cyclone Varda wrecks Kenya coast and kills two Houston aid workers")
    assert desk.messages() == [[harm]]


def test_a_toll_is_told_when_it_is_first_confirmed_and_when_it_has_doubled(desk):
    desk.post(BLAST)
    desk.post(toll(4), "stranger")
    assert desk.messages() == [[BLAST]]
    desk.post(toll(3))
    assert [len(message) for message in desk.messages()] == [1]
    assert Item.objects.last().detail.startswith("Death toll · @wire")
    desk.wait(hours=1)
    desk.post(toll(5), "paper", followers=900_000)
    assert desk.messages() == []
    desk.post(toll(12), "channel", followers=900_000)
    assert desk.messages() == [["12 people killed in Houston chemical plant explosion, officials say"]]


@pytest.mark.parametrize(("minutes_apart", "alerts"), [(0, 1), (20, 0)])
def test_a_rush_of_reports_is_told_before_anybody_has_a_toll(desk, minutes_apart, alerts):
    desk.post("Thousands join the climate march in downtown Dallas")
    assert len(desk.messages()) == 1
    desk.wait(hours=2)
    details = ("people run", "police order all to take cover", "streets are sealed off", "officers close the station")
    for number, detail in enumerate(details):
        desk.post(f"Shots at the downtown Dallas climate march, a major incident: {detail}", f"witness{number}")
        desk.wait(minutes=minutes_apart)
    assert len(desk.messages()) == alerts


def test_an_event_from_before_the_beat_is_not_new_but_its_developments_are(desk):
    desk.change(alerts_since=None)
    desk.post(BLAST)
    desk.wait(hours=3)
    desk.change(alerts_since=timezone.now())
    desk.post(BLAST_AGAIN, "neighbour")
    assert desk.messages() == []
    desk.post(toll(3), "paper", followers=900_000)
    assert desk.messages() == [[toll(3)]]


def test_a_beat_does_not_alert_of_what_was_stored_before_it(desk, reader):
    desk.store(BLAST)
    desk.clock.shift(timedelta(seconds=5))
    Beat.objects.create(name="Later", owner=reader, places="Houston")
    assert desk.messages() == [[BLAST]]
    assert Item.objects.get().message.title == "Texas"


@pytest.mark.parametrize("scope", Scope)
def test_a_warning_mark_is_told_once_and_a_graver_one_again(desk, editor, scope):
    story = story_of(desk.post(BLAST))
    number = story.pk if scope == Scope.STORY else story.event_id
    desk.messages()
    for action, expected in [
        (Action.CONFIRMED, []),
        (Action.DISPUTED, [[f"[Disputed] {BLAST}"]]),
        (Action.UNMARK, []),
        (Action.DISPUTED, []),
        (Action.FALSE, [[f"[False] {BLAST}"]]),
    ]:
        decide(number, editor, action, scope=scope)
        assert desk.messages() == expected
    desk.post(toll(9), "paper", followers=900_000)
    assert scope == Scope.STORY or desk.messages() == []


def test_a_mark_is_told_only_while_it_stands_and_to_those_who_heard_of_the_event(desk, editor):
    told, untold = story_of(desk.post(BLAST)), story_of(desk.post(DERAILED, "stranger"))
    desk.messages()
    undo(decide(told.event_id, editor, Action.FALSE, scope=Scope.EVENT).pk, editor)
    decide(untold.event_id, editor, Action.FALSE, scope=Scope.EVENT)
    assert desk.messages() == []


def test_an_event_that_is_disputed_before_its_first_alert_bears_the_mark(desk, editor):
    story = story_of(desk.post(BLAST, "stranger"))
    decide(story.event_id, editor, Action.DISPUTED, scope=Scope.EVENT)
    desk.post(BLAST_AGAIN)
    [[text]] = desk.messages()
    assert text.startswith("[Disputed] ")


def test_a_hidden_event_raises_nothing(desk, editor):
    story = story_of(desk.post(BLAST, "stranger"))
    decide(story.event_id, editor, Action.HIDE, scope=Scope.EVENT)
    desk.post(BLAST_AGAIN)
    desk.post(toll(3))
    assert desk.messages() == []


@pytest.mark.parametrize("told_one_is_kept", [True, False])
def test_merged_events_do_not_alert_twice(desk, editor, told_one_is_kept):
    events = [story_of(desk.post(BLAST)).event_id, story_of(desk.post(DERAILED, "stranger")).event_id]
    assert desk.messages() == [[BLAST]]
    merge(*(events if told_one_is_kept else events[::-1]), editor, scope=Scope.EVENT)
    desk.post("Freight train derails near Amarillo, closing the interstate both ways")
    assert desk.messages() == []


def test_a_fetch_that_catches_up_alerts_but_an_old_timeline_does_not(desk):
    desk.post(DERAILED, created_at=timezone.now() - timedelta(days=2))
    desk.post(BLAST, created_at=timezone.now() - timedelta(hours=3))
    assert desk.messages() == [[BLAST]]


def told_people():
    return sorted(Entry.objects.values_list("person__username", flat=True))


def test_a_shared_beat_alerts_its_followers_and_the_sites_alerts_everyone(desk, editor, admin):
    desk.change(shared=True)
    note(editor, desk.beat, follows=True)
    desk.post(BLAST)
    assert told_people() == ["editor", "reader"]
    Entry.objects.all().delete()
    desk.change(owner=None)
    note(editor, desk.beat, follows=False)
    desk.post(DERAILED)
    assert told_people() == ["admin", "reader"]


def test_a_beat_made_private_again_alerts_only_its_owner(desk, editor):
    note(editor, desk.beat, follows=True)
    desk.post(BLAST)
    assert told_people() == ["reader"]


def test_a_removed_person_gets_nothing_and_their_shared_beat_goes_on(desk, reader):
    shared = Beat.objects.create(name="Shared", owner=reader, shared=True, places="Texas")
    note(make_user("colleague"), shared, follows=True)
    reader.is_active = False
    reader.save()
    desk.post(BLAST)
    assert told_people() == ["colleague"]
    assert Item.objects.get().message.title == "Shared"
