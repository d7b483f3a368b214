from datetime import timedelta

import pytest
from django.core.management import call_command
from django.forms.models import model_to_dict

from ranking.news import events, stories
from ranking.news.decisions import holds
from ranking.news.models import Decision, EditedEvent, Event, Membership, Report, Story
from tests.factories import NOON, make_record
from tests.news.newsroom import FERRY, RATES, story_of, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.test_decisions import answer, marks_in_search, send, undo
from twitrank.core.progress import Progress
from twitrank.ops.expiry import expire
from twitrank.platforms.records import Deletion
from twitrank.posts.store import store

DIVERS = "Divers reach the wreck of the Karsholm ferry"
CAPTAIN = "Police question the captain of the Karsholm ferry"


def edit(client, subject, **fields):
    return send(client, f"{subject.get_absolute_url()}edit/", **fields)


def event_of(story):
    return Event.objects.get(stories=story.pk)


def gather(*parts):
    """Makes one event of these stories, as grouping would."""
    with stories.writing():
        events.move([story.pk for story in parts], parts[0].event_id)
    return event_of(parts[0])


def shown(client):
    return {story["post"]["text"]: story["mark"] for story in client.get("/api/news").json()["stories"]}


def everything():
    rows = [*Story.objects.order_by("pk"), *Event.objects.order_by("pk")]
    return [model_to_dict(row, exclude=["changed_at"]) for row in rows], dict(Report.objects.values_list("pk", "story"))


@pytest.fixture
def sinks(newsroom):
    return newsroom.story(FERRY)


@pytest.fixture
def divers(newsroom, sinks):
    return newsroom.story(DIVERS, author="coastguard", created_at=NOON + timedelta(hours=5))


@pytest.fixture
def ferry(sinks, divers):
    assert sinks != divers
    return gather(sinks, divers)


@pytest.fixture
def rates(newsroom):
    return event_of(newsroom.story(RATES, author="wire_desk"))


@pytest.fixture
def develop(newsroom, ferry, monkeypatch):
    """Publishes a story that grouping takes for the ferry's."""

    def publish(text):
        with monkeypatch.context() as patch:
            patch.setattr(events, "homes_for", lambda story_ids, _: dict.fromkeys(story_ids, ferry.pk))
            return newsroom.story(text, author="harbour_radio", created_at=NOON + timedelta(days=1))

    return publish


def test_a_hidden_event_hides_its_stories_and_those_that_join_it(ferry, rates, sinks, develop, as_editor, as_reader):
    hiding = edit(as_editor, ferry, action="hide")
    captain = develop(CAPTAIN)
    assert list(shown(as_reader)) == [RATES]
    assert "Karsholm" not in as_reader.get("/news/feed.atom").text + as_reader.get("/news/").text
    assert [as_reader.get(each.get_absolute_url()).status_code for each in (ferry, sinks, captain)] == [404] * 3
    assert "hidden with its event" in edit(as_editor, sinks, action="show").json()["error"]

    undo(as_editor, hiding)
    assert shown(as_reader).keys() == {FERRY, DIVERS, CAPTAIN, RATES}
    assert not EditedEvent.objects.exists() and not Membership.objects.exists()


def test_showing_an_event_leaves_a_story_hidden_that_was_hidden_by_itself(ferry, sinks, divers, as_editor, as_reader):
    for subject, action in ((sinks, "hide"), (ferry, "hide"), (ferry, "show")):
        assert edit(as_editor, subject, action=action).status_code == 200
    assert list(shown(as_reader)) == [DIVERS]
    edit(as_editor, divers, action="hide")
    assert "hidden by itself" in edit(as_editor, ferry, action="show").json()["error"]


@pytest.mark.parametrize(("mark", "later"), [("false", "false"), ("disputed", "disputed"), ("confirmed", None)])
def test_a_warning_covers_later_stories_and_a_confirmation_does_not(ferry, develop, as_editor, as_reader, mark, later):
    edit(as_editor, ferry, action=mark)
    develop(CAPTAIN)
    edit(as_editor, ferry, action="pin")
    assert shown(as_reader) == marks_in_search(as_reader) == {FERRY: mark, DIVERS: mark, CAPTAIN: later}


@pytest.mark.parametrize(
    ("decisions", "expected"),
    [
        ([("story", "false"), ("event", "confirmed")], "false"),
        ([("story", "confirmed"), ("event", "false")], "false"),
        ([("event", "false"), ("story", "confirmed")], "confirmed"),
        ([("story", "false"), ("event", "disputed")], "false"),
        ([("story", "disputed"), ("event", "false"), ("event", "unmark")], "disputed"),
    ],
)
def test_the_mark_of_a_story_that_has_two(ferry, sinks, as_editor, as_reader, decisions, expected):
    for scope, action in decisions:
        edit(as_editor, {"story": sinks, "event": ferry}[scope], action=action)
    assert shown(as_reader)[FERRY] == marks_in_search(as_reader)[FERRY] == expected


def test_a_story_cannot_be_cleared_of_its_events_mark(ferry, sinks, as_editor):
    edit(as_editor, ferry, action="false")
    assert "its event’s mark" in edit(as_editor, sinks, action="unmark").json()["error"]


def test_unpinning_an_event_unpins_the_story_that_pinned_it(ferry, sinks, as_editor):
    edit(as_editor, sinks, action="pin")
    assert event_of(sinks).pinned_at
    unpinning, twice = (edit(as_editor, ferry, action="unpin") for _ in range(2))
    assert not event_of(sinks).pinned_at and twice.json() == unpinning.json()
    undo(as_editor, unpinning)
    assert event_of(sinks).pinned_at


def test_a_title_is_tidied_limited_and_given_back(ferry, sinks, as_editor):
    edit(as_editor, ferry, action="retitle", title="  The Karsholm\0 ferry\n sinks ")
    assert event_of(sinks).title == "The Karsholm ferry sinks"
    assert "200 characters" in edit(as_editor, ferry, action="retitle", title="x" * 201).json()["error"]
    edit(as_editor, ferry, action="retitle", title="")
    assert event_of(sinks).title == ""


def test_undo_leaves_no_trace_of_any_decision(newsroom, ferry, rates, sinks, divers, as_editor):
    before = everything()
    on_the_event = [{"action": action} for action in ("pin", "hide", "false", "confirmed")]
    on_the_event += [{"action": "retitle", "title": "Ferry"}, {"other": rates.pk}]
    for subject, fields in [*((ferry, each) for each in on_the_event), (rates.stories.get(), {"other": divers.pk})]:
        decision = edit(as_editor, subject, **fields)
        assert everything() != before
        undo(as_editor, decision)
        newsroom.work()
        assert everything() == before, fields


def test_a_merged_event_has_what_was_decided_on_either(ferry, rates, sinks, as_editor, as_reader):
    edit(as_editor, ferry, action="disputed")
    edit(as_editor, ferry, action="retitle", title="Ferry")
    edit(as_editor, rates, action="pin")
    merging = edit(as_editor, rates, other=f"https://news.example{ferry.get_absolute_url()}")
    merged = Event.objects.get()
    assert (merged.pk, merged.story_count, merged.title, bool(merged.pinned_at)) == (rates.pk, 3, "Ferry", True)
    assert set(shown(as_reader).values()) == {"disputed"}

    undo(as_editor, merging)
    assert shown(as_reader) == {FERRY: "disputed", DIVERS: "disputed", RATES: None}
    assert (event_of(sinks).pk, event_of(sinks).title, event_of(sinks).pinned_at) == (ferry.pk, "Ferry", None)


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        ({"action": "hide"}, {"action": "pin"}, "hidden and the other is not"),
        ({"action": "false"}, {"action": "confirmed"}, "Clear a mark first"),
        ({"action": "retitle", "title": "A"}, {"action": "retitle", "title": "B"}, "Clear one first"),
    ],
)
def test_events_whose_decisions_clash_are_not_merged(ferry, rates, as_editor, one, other, cause):
    edit(as_editor, ferry, **one)
    edit(as_editor, rates, **other)
    assert cause in edit(as_editor, ferry, other=rates.pk).json()["error"]


def test_a_split_stays_split_until_it_is_undone(newsroom, ferry, sinks, divers, as_editor):
    assert "but not all" in edit(as_editor, ferry, action="split", story=[sinks.pk, divers.pk]).json()["error"]
    splitting, twice = (edit(as_editor, ferry, action="split", story=[divers.pk]) for _ in range(2))
    apart = event_of(divers)
    assert twice.json() == splitting.json() and apart != ferry
    newsroom.go_live()
    newsroom.work()
    with stories.writing():
        holds.merge_events_if_allowed(ferry.pk, apart.pk)
        holds.merge_stories_if_allowed(sinks.pk, divers.pk)
    assert (event_of(sinks), event_of(divers)) == (ferry, apart)

    undo(as_editor, splitting)
    assert event_of(divers) == ferry


def test_grouping_never_merges_a_decision_away(newsroom, ferry, rates, sinks, divers, as_editor, as_reader):
    mill = newsroom.story(unrelated(1))
    edit(as_editor, ferry, action="hide")
    edit(as_editor, mill, action="pin")
    with stories.writing():
        holds.merge_events_if_allowed(rates.pk, ferry.pk)
        holds.merge_events_if_allowed(ferry.pk, mill.event_id)
        holds.merge_stories_if_allowed(rates.stories.get().pk, sinks.pk)
    assert shown(as_reader).keys() == {RATES, unrelated(1)}

    with stories.writing():
        holds.merge_events_if_allowed(ferry.pk, rates.pk)
        holds.merge_stories_if_allowed(sinks.pk, divers.pk)
    assert list(shown(as_reader)) == [unrelated(1)]
    assert story_of(divers.lead) == sinks == Story.objects.get(pk=divers.lead.membership.story_id)


def test_a_story_does_not_leave_an_edited_event_by_a_merge(ferry, rates, sinks, as_editor):
    edit(as_editor, ferry, action="false")
    assert "Merge the two events first" in edit(as_editor, rates.stories.get(), other=sinks.pk).json()["error"]


def test_a_story_split_in_a_hidden_event_stays_there(newsroom, ferry, sinks, as_editor, as_reader):
    [copy] = newsroom.publish(FERRY, author="harbour_radio")
    edit(as_editor, ferry, action="hide")
    edit(as_editor, sinks, action="split", post=[copy.pk])
    assert story_of(copy) != sinks and story_of(copy).event == ferry
    assert not shown(as_reader)


def test_an_event_comes_back_as_it_was_after_losing_every_post(newsroom, ferry, sinks, divers, as_editor, as_reader):
    edit(as_editor, ferry, action="false")
    edit(as_editor, ferry, action="hide")
    expire(Progress(), days=1)
    store([Deletion("x", sinks.lead.source_id)])
    rejection = answer(as_editor, divers.lead, mark="not-news")
    assert not Event.objects.exists()

    store([make_record(FERRY)])
    undo(as_editor, rejection)
    newsroom.work()
    assert list(Event.objects.values_list("pk", "story_count", "hidden")) == [(ferry.pk, 2, True)]
    assert marks_in_search(as_reader) == {FERRY: "false", DIVERS: "false"}


@pytest.mark.parametrize(
    ("first", "scope", "second"),
    [
        ({"action": "false"}, "event", {"action": "confirmed"}),
        ({"action": "false"}, "story", {"action": "confirmed"}),
        ({"action": "retitle", "title": "A"}, "event", {"action": "retitle", "title": "B"}),
        ({"action": "hide"}, "event", {"action": "show"}),
        ({"action": "pin"}, "event", {"action": "split"}),
    ],
)
def test_a_stale_form_overrides_nothing(ferry, sinks, as_editor, as_admin, first, scope, second):
    edit(as_admin, ferry, seen=0, **first)
    refusal = edit(as_editor, {"story": sinks, "event": ferry}[scope], seen=0, story=[sinks.pk], **second)
    assert refusal.status_code == 409 and Decision.objects.count() == 1


def test_a_story_and_an_event_of_one_number_are_decided_on_apart(ferry, sinks, as_editor, as_reader):
    assert ferry.pk == sinks.pk
    edit(as_editor, sinks, action="hide")
    edit(as_editor, ferry, action="disputed")
    assert shown(as_reader) == {DIVERS: "disputed"}


@pytest.mark.django_db(transaction=True)
def test_a_restore_does_not_give_an_events_number_to_another(newsroom, tmp_path):
    call_command("backup", tmp_path / "before.zip")
    ferry = newsroom.story(FERRY).event_id
    call_command("restore", tmp_path / "before.zip")
    assert newsroom.story(RATES).event_id > ferry
