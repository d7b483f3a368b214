"""Marks' grounds, notes and assignments."""

import pytest

from ranking.news.models import Decision
from tests.factories import make_user, signed_in
from tests.news.newsroom import FERRY, RATES
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.test_decisions import undo
from tests.news.test_event_decisions import edit, event_of

NOTE = "The harbour master is calling back at six"


@pytest.fixture
def event(newsroom):
    return event_of(newsroom.story(FERRY))


@pytest.fixture
def colleague(db):
    return make_user("colleague")


def page_of(client, subject):
    return client.get(subject.get_absolute_url(), follow=True).text


def assigned_to(person):
    return "Assigned to you" in signed_in(person).get("/inbox/").text


def test_readers_see_who_set_a_mark_and_why(event, as_editor, as_reader):
    page_of(as_reader, event)
    edit(as_editor, event, action="false", reason="The ferry is in port.", evidence="https://port.example/arrivals")
    for subject in (event, event.stories.get()):
        page = page_of(as_reader, subject)
        assert "Marked by <bdi>editor</bdi>" in page and "The ferry is in port." in page
        assert 'href="https://port.example/arrivals"' in page


def test_a_new_reason_replaces_the_old_until_it_is_undone(event, as_editor, as_reader):
    edit(as_editor, event, action="disputed", reason="One source.")
    second = edit(as_editor, event, action="disputed", reason="Two sources differ.")
    assert "Two sources differ." in page_of(as_reader, event) and "One source." not in page_of(as_reader, event)
    undo(as_editor, second)
    assert "One source." in page_of(as_reader, event)


def test_evidence_that_is_no_web_link_is_refused_and_the_reason_is_kept_to_try_again(event, as_editor):
    path = event.get_absolute_url()
    form = {"action": "false", "reason": "A long account", "evidence": "javascript:alert(1)", "next": path}
    page = as_editor.post(f"{path}edit/", form, follow=True).text
    assert "is not a link" in page and "A long account</textarea>" in page
    assert not Decision.objects.exists()


def test_readers_never_see_a_note(event, as_editor, as_reader, colleague):
    edit(as_editor, event, action="note", note=NOTE)
    assert NOTE in page_of(signed_in(colleague), event)
    story = event.stories.get()
    paths = [event.get_absolute_url(), story.get_absolute_url(), story.lead.account.get_absolute_url(), "/", "/news/"]
    paths += ["/api/events", "/api/news", "/news/feed.atom", f"/briefing/?event={event.pk}"]
    assert not [path for path in paths if NOTE in as_reader.get(path).text]


def test_notes_and_assignments_follow_a_merge(event, newsroom, as_editor, colleague):
    other = event_of(newsroom.story(RATES))
    edit(as_editor, other, action="note", note=NOTE)
    edit(as_editor, other, action="assign", assignee=colleague.pk)
    edit(as_editor, event, action="merge", other=other.pk)
    assert NOTE in page_of(as_editor, event) and assigned_to(colleague)


def test_an_assignment_is_in_one_inbox_at_a_time_until_it_is_done(event, as_editor, colleague, admin):
    edit(as_editor, event, action="assign", assignee=colleague.pk, request="Call the coast guard")
    assert "Call the coast guard" in signed_in(colleague).get("/inbox/").text
    second = edit(as_editor, event, action="assign", assignee=admin.pk)
    assert (assigned_to(colleague), assigned_to(admin)) == (False, True)
    assert signed_in(colleague).get("/inbox/status/").json()["unread"] == 0
    undo(as_editor, second)
    assert (assigned_to(colleague), assigned_to(admin)) == (True, False)
    edit(signed_in(colleague), event, action="unassign", assignee=colleague.pk)
    assert not assigned_to(colleague)


def test_an_event_is_not_assigned_to_a_reader(event, as_editor, reader):
    form = {"action": "assign", "assignee": reader.pk}
    assert "only to an editor" in as_editor.post(f"{event.get_absolute_url()}edit/", form, follow=True).text
    assert not Decision.objects.exists()
