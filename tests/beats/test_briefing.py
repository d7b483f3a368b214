from datetime import time

import pytest
from markdown_it import MarkdownIt

from ranking.beats.models import DueBriefing
from ranking.news.decisions.actions import decide, merge
from ranking.news.models import Action, Scope
from tests.beats.test_alerts import BLAST, DERAILED
from tests.news.events import OUTLET
from tests.news.newsroom import story_of

HOSTILE = "<img src=x onerror=alert(1)> [click](https://evil.example) *all* `of` www.evil.example &amp; #1"


@pytest.fixture
def two_events(desk):
    desk.change(alerts_since=None)
    return [story_of(post).event_id for post in (desk.post(BLAST, **OUTLET), desk.post(DERAILED, "passerby"))]


def download(client, extension, **parameters):
    response = client.get("/briefing/", parameters | {"download": extension})
    assert response["Content-Disposition"] == f'attachment; filename="briefing-2026-03-02.{extension}"'
    return response.text


def order(page):
    return [section.event for section in page.context["briefing"].sections]


def test_the_text_has_each_event_with_its_sources_and_its_mark(two_events, as_reader, editor):
    blast, derailed = two_events
    decide(derailed, editor, Action.FALSE, scope=Scope.EVENT, reason="An old picture.", evidence="https://a.example/1")
    lines = download(as_reader, "txt", event=[derailed, blast], title="Night desk").splitlines()
    assert [line.partition(" · https://x.com/")[0] for line in lines] == [
        "Night desk",
        "2 Mar 2026, 12:00 UTC",
        "",
        f"1. [False] {DERAILED}",
        "   @passerby (unconfirmed), 2 Mar 2026, 12:00 UTC",
        "   Marked false by editor, 2 Mar 2026, 12:00 UTC. An old picture. https://a.example/1",
        f"   More: http://testserver/news/events/{derailed}/",
        "",
        f"2. {BLAST}",
        "   Karsholm Times, 2 Mar 2026, 12:00 UTC",
        f"   More: http://testserver/news/events/{blast}/",
    ]


def test_words_stay_words_in_markdown_and_html(two_events, as_reader, editor):
    decide(two_events[0], editor, Action.RETITLE, scope=Scope.EVENT, title=HOSTILE)
    decide(two_events[0], editor, Action.DISPUTED, scope=Scope.EVENT, reason=f"{HOSTILE}\n# Heading")
    asked = {"event": two_events[0], "title": HOSTILE}
    inline = [part for token in MarkdownIt().parse(download(as_reader, "md", **asked)) for part in token.children or ()]
    assert {part.type for part in inline} == {"text", "link_open", "link_close"}
    assert not [part for part in inline if "evil" in part.attrs.get("href", "")]
    assert {HOSTILE, f"[Disputed] {HOSTILE}"} <= {part.content for part in inline}
    for page in (download(as_reader, "html", **asked), as_reader.get("/briefing/", asked | {"format": "html"}).text):
        assert "<img" not in page and "&lt;img" in page


def test_events_are_moved_and_left_out(two_events, as_reader):
    first, second = two_events
    for move, expected in [
        ({"up": second}, [second, first]),
        ({"down": first}, [second, first]),
        ({"up": first}, [first, second]),
        ({"remove": first}, [second]),
    ]:
        assert order(as_reader.get("/briefing/", {"event": two_events} | move, follow=True)) == expected


def test_merged_events_are_told_once_and_hidden_ones_never(two_events, as_reader, editor):
    merge(*two_events, editor, scope=Scope.EVENT)
    [kept] = order(as_reader.get("/briefing/", {"event": [*two_events, 999]}))
    decide(kept, editor, Action.HIDE, scope=Scope.EVENT)
    assert order(as_reader.get("/briefing/", {"event": two_events})) == []


def test_a_beats_briefing_has_its_events_since_a_time(desk, as_reader):
    desk.post(BLAST)
    desk.wait(hours=3)
    later = story_of(desk.post(DERAILED)).event_id
    desk.post("Mine collapses in Ohio and traps a night shift")
    assert order(as_reader.get("/briefing/", {"beat": "Texas", "since": "2026-03-02T14:00"})) == [later]
    assert len(order(as_reader.get("/briefing/", {"beat": "Texas"}))) == 2


@pytest.mark.parametrize("asked", ["since=soon", "since=0001-01-01&beat=Texas", "event=x", "download=exe", "up=-1"])
def test_a_wrong_parameter_is_named(desk, as_reader, asked):
    response = as_reader.get(f"/briefing/?{asked}")
    assert response.status_code == 400 and asked.partition("=")[0] in response.text


def test_a_daily_briefing_goes_once_a_day_at_the_beats_own_time(desk):
    desk.change(alerts_since=None, briefing_at=time(7), time_zone="America/Chicago")  # 13:00 UTC
    desk.post(BLAST)
    assert desk.messages() == []
    desk.wait(hours=1)
    assert desk.messages() == [[BLAST]]
    desk.wait(hours=23)
    assert desk.messages() == []
    desk.wait(hours=1)
    assert desk.messages() == [["No news in the past day."]]


def test_a_later_time_puts_the_briefing_off_and_a_removed_owner_gets_none(desk, reader):
    desk.change(alerts_since=None, briefing_at=time(13))
    desk.change(briefing_at=time(15))
    desk.wait(hours=2)
    assert desk.messages() == []
    reader.is_active = False
    reader.save()
    desk.wait(hours=2)
    assert desk.messages() == []


def test_a_restored_site_sends_no_overdue_briefing_and_then_goes_on(desk):
    desk.change(alerts_since=None, briefing_at=time(13))
    DueBriefing.objects.all().delete()  # as backups leave it
    desk.wait(hours=5)
    assert desk.messages() == []
    desk.wait(hours=20)
    assert len(desk.messages()) == 1
