import re
from datetime import timedelta

from django.utils import timezone

from ranking.inbox.models import Entry, Message
from ranking.news.decisions import actions
from ranking.news.models import Action, Scope
from tests.inbox.messages import send_alert
from tests.news.newsroom import FERRY
from tests.news.newsroom import newsroom_fixture as newsroom_fixture


def status(client):
    return client.get("/inbox/status/?notices").json()


def test_a_message_is_unread_until_it_is_opened(as_reader, reader):
    send_alert("<script>Flood</script>", people=[reader])
    page = as_reader.get("/inbox/").text
    assert "&lt;script&gt;Flood" in page
    assert status(as_reader)["unread"] == 1

    assert as_reader.get(re.search(r'href="(/inbox/\d+/[^"]*)"', page)[1]).url == "/news/events/7/"
    assert status(as_reader) == {"unread": 0, "label": "0", "newest": 0, "notices": []}


def test_an_inbox_is_its_owners_alone(as_editor, reader, client, settings):
    settings.PUBLIC = True
    send_alert(people=[reader])
    as_editor.post("/inbox/read/")

    assert "flooded" not in as_editor.get("/inbox/").text
    assert as_editor.get(f"/inbox/{Entry.objects.get(is_read=False).pk}/").status_code == 404
    assert client.get("/inbox/status/", headers={"Accept": "application/json"}).status_code == 401


def test_marking_all_as_read_spares_what_came_after_the_page(as_reader, reader):
    send_alert(people=[reader])
    through = re.search(r'name="through"\s+value="(\d+)"', as_reader.get("/inbox/").text)[1]
    send_alert("Later", people=[reader])
    as_reader.post("/inbox/read/", {"through": through})

    assert [notice["body"] for notice in status(as_reader)["notices"]] == ["Later\nRiver Watch, 3 sources"]


def test_an_old_message_is_counted_but_is_worth_no_notice(as_reader, reader):
    send_alert(people=[reader])
    Message.objects.update(sent_at=timezone.now() - timedelta(hours=1))

    assert (status(as_reader)["unread"], status(as_reader)["notices"]) == (1, [])


def test_a_hidden_event_leaves_the_inbox_until_it_is_shown_again(newsroom, as_reader, reader, editor):
    story = newsroom.story(FERRY)
    send_alert(FERRY, event=story.event_id, post=story.lead, people=[reader])
    hiding = actions.decide(story.event_id, editor, Action.HIDE, scope=Scope.EVENT)
    assert FERRY not in as_reader.get("/inbox/").text
    assert status(as_reader)["unread"] == 0

    actions.undo(hiding.pk, editor)
    assert FERRY in as_reader.get("/inbox/").text


def test_a_full_inbox_is_paged_with_no_more_queries(as_reader, reader, count_queries):
    send_alert("Message 0.", people=[reader])
    few = count_queries(as_reader, "/inbox/")
    for number in range(1, 101):
        send_alert(f"Message {number}.", people=[reader])

    assert count_queries(as_reader, "/inbox/") == few
    assert status(as_reader)["label"] == "99+"
    older = re.search(r'href="(\?before=\d+)"', as_reader.get("/inbox/").text)[1]
    assert re.findall(r"Message (\d+)\.", as_reader.get(f"/inbox/{older}").text) == [str(n) for n in range(70, 40, -1)]


def test_a_bad_number_gets_a_message(as_reader):
    assert "before must be a whole number" in as_reader.get("/inbox/?before=x").text
