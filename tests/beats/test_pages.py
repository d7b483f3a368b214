import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from ranking.beats.models import Beat
from ranking.inbox.models import Destination, Entry
from tests.beats.test_alerts import BLAST, DERAILED
from tests.factories import make_user, signed_in
from twitrank.people.models import Role

OHIO = "Mine collapses in Ohio and traps a night shift"
FORM = {"name": "Rail", "words": "train", "sureness": 2, "importance": 1, "hourly_cap": 10, "alerts": "on"}


def new_lines(response):
    return len(re.findall(r'class="line[^"]* fresh"', response.text))


def test_a_beat_is_saved_from_a_search_and_has_a_page_a_feed_and_json(desk, as_reader):
    for text in (BLAST, DERAILED, OHIO):
        desk.post(text)
    link = re.search(r'href="(/beats/new/[^"]*)"', as_reader.get("/search/", {"q": "train"}).text)[1]
    assert as_reader.get(link).context["form"]["words"].value() == "train"

    page = as_reader.post("/beats/new/", FORM, follow=True)
    beat = Beat.objects.get(name="Rail")
    assert (page.redirect_chain[0][0], beat.shared) == (f"/beats/{beat.pk}/", False)
    for response in (page, *(as_reader.get(path, {"beat": beat.pk}) for path in ("/news/feed.atom", "/api/events"))):
        assert DERAILED in response.text and BLAST not in response.text


def test_a_beats_page_keeps_the_beat_in_its_filters(desk, as_reader):
    for text in (BLAST, DERAILED, OHIO):
        desk.post(text)
    path = desk.beat.get_absolute_url()
    assert as_reader.get("/news/", {"beat": "Texas", "q": "train"})["Location"] == f"{path}?q=train"
    page = as_reader.get(path, {"q": "train"}).text
    assert DERAILED in page and BLAST not in page
    assert f'href="{path}?q=train&amp;order=latest"' in page and f'action="{path}"' in page


def test_the_preview_counts_the_alerts_that_the_beat_did_raise(desk, as_reader):
    desk.post(BLAST)
    desk.wait(days=2)
    desk.post(OHIO)
    desk.post(DERAILED)
    page = as_reader.post("/beats/preview/", FORM | {"words": "", "places": "Texas"})
    preview = page.context["preview"]
    assert [[alert.headline] for alert in reversed(preview.alerts)] == desk.messages()
    assert (preview.events, round(preview.alerts_a_day, 2)) == (2, 1)
    assert DERAILED in page.text


def test_the_preview_goes_back_to_the_last_week_in_which_the_beat_caught_news(desk, as_reader):
    desk.post(BLAST)
    desk.wait(days=10)
    desk.post(OHIO)
    page = as_reader.post("/beats/preview/", FORM | {"words": "", "places": "Texas"})
    assert [alert.headline for alert in page.context["preview"].alerts] == [BLAST]
    assert "nothing in the latest week" in page.text
    page = as_reader.post("/beats/preview/", FORM | {"words": "volcano", "places": ""})
    assert page.context["preview"].events == 0 and "nothing in the latest week" not in page.text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "TEXAS"}, "already a beat called"),
        ({"words": "!!!"}, "has no word to look for"),
        ({"quiet_from": "22:00"}, "need a start, and an end"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_stays(desk, as_reader, fields, cause):
    page = as_reader.post("/beats/new/", FORM | {"exclusions": "toy trains"} | fields)
    assert page.status_code == 400 and cause in page.text and "toy trains" in page.text
    assert Beat.objects.count() == 1


def test_a_private_beat_does_not_exist_for_anybody_else(desk, as_admin):
    pk = desk.beat.pk
    pages = [f"/beats/{pk}/", f"/beats/{pk}/edit/", f"/beats/new/?copy={pk}"]
    pages += [f"{path}?beat={pk}" for path in ("/news/", "/api/events", "/api/news", "/news/feed.atom", "/briefing/")]
    assert {as_admin.get(page).status_code for page in pages} == {404}
    assert {as_admin.post(f"/beats/{pk}/{action}/").status_code for action in ("choices", "edit", "remove")} == {404}
    assert "Texas" not in as_admin.get("/beats/").text + as_admin.get("/briefing/").text


def test_others_may_follow_or_copy_a_shared_beat_but_not_change_it(desk, editor, as_editor, settings):
    desk.change(shared=True)
    path = desk.beat.get_absolute_url()
    assert {as_editor.post(f"{path}{action}/", FORM).status_code for action in ("edit", "remove")} == {403}
    assert as_editor.get("/beats/new/", {"copy": desk.beat.pk}).context["form"]["places"].value() == "Texas"
    as_editor.post(f"{path}choices/", {"follows": "1"})
    desk.post(BLAST)
    assert Entry.objects.filter(person=editor).count() == 1
    settings.PUBLIC = True
    assert BLAST in Client().get(path).text


def test_a_reader_cannot_send_to_somebody_elses_destination(desk, as_reader, editor):
    theirs = Destination.objects.create(name="Their phone", service="telegram", person=editor)
    page = as_reader.post("/beats/new/", FORM | {"destinations": theirs.pk})
    assert page.status_code == 400 and "Their phone" not in page.text


def test_a_column_of_old_news_says_which_day_its_times_are_of(desk, as_reader):
    desk.change(shared=True, owner=None)
    desk.post(BLAST)
    assert "Archive:" not in as_reader.get("/beats/").text
    day = timezone.localdate()
    with time_machine.travel(timezone.now() + timedelta(days=3)):
        assert f"Archive: {day:%a} {day.day} {day:%b %Y}" in as_reader.get("/beats/").text


def test_the_board_shows_each_reader_what_is_new_since_they_looked(desk, as_reader):
    desk.change(shared=True, owner=None)
    colleague = signed_in(make_user("colleague", Role.READER))
    desk.post(BLAST)
    assert [new_lines(client.get("/beats/")) for client in (as_reader, colleague)] == [0, 0]
    desk.post(OHIO)
    desk.post(DERAILED)
    board = as_reader.get("/beats/")
    assert new_lines(board) == 1 and "1 new" in board.text and OHIO not in board.text

    desk.post("Tornado flattens a school in Lubbock")
    as_reader.post(f"/beats/{desk.beat.pk}/choices/", {"seen": board.context["last_story"]})
    assert [new_lines(client.get("/beats/")) for client in (as_reader, colleague)] == [1, 2]
    assert [new_lines(colleague.get(desk.beat.get_absolute_url())) for _ in range(2)] == [2, 0]


def test_an_open_board_is_sent_nothing_until_the_news_changes(desk, as_reader):
    edition = {"edition": as_reader.get("/beats/").context["edition"]}
    assert as_reader.get("/beats/columns/", edition).status_code == 204
    desk.post(BLAST)
    assert BLAST in as_reader.get("/beats/columns/", edition).text


def test_the_list_takes_no_more_queries_for_more_beats(desk, as_reader, editor, count_queries):
    before = count_queries(as_reader, "/beats/")
    for number in range(5):
        Beat.objects.create(name=f"Beat {number}", owner=editor, shared=True, words="flood")
    assert count_queries(as_reader, "/beats/") == before
