"""A desk editor's day, in Chromium."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from ranking.beats.models import Beat
from tests.beats.test_alerts import BLAST, DERAILED
from tests.factories import make_posts
from tests.news.newsroom import newsroom_fixture as newsroom_fixture

SOON = {"timeout": 20_000}
NOTICES = """
window.notices = [];
window.Notification = class {
  static permission = "granted";
  constructor(title, { body }) { notices.push(`${title}: ${body}`); }
  addEventListener() {}
};
"""


@pytest.fixture
def report(newsroom, run_jobs):
    def post(text):
        make_posts(text, author="wire", followers=500_000, created_at=timezone.now())
        run_jobs()

    return post


def test_a_beat_is_previewed_and_saved_and_its_news_arrives_by_itself(page_for, reader, report):
    report(BLAST)
    page = page_for(reader)
    page.add_init_script(NOTICES)
    page.goto("/news/")
    page.get_by_role("link", name="Save as a beat").click()
    page.get_by_label("Name").fill("Lone star")
    page.get_by_label("Places").fill("Texas")
    preview = page.get_by_label("Preview")
    expect(preview).to_contain_text("Places: Texas")
    expect(preview).to_contain_text(BLAST)
    page.get_by_role("button", name="Save the beat").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Lone star")

    page.goto("/beats/")
    report(DERAILED)
    expect(page.locator(".board .fresh")).to_contain_text(DERAILED, **SOON)
    expect(page).to_have_title("(1) Beats · TwitRank")
    expect(page.locator("[data-unread]")).to_have_text("1", **SOON)
    for _ in range(100):
        if notices := page.evaluate("notices"):
            break
        page.wait_for_timeout(200)
    assert [notice.splitlines()[0] for notice in notices] == [f"Lone star: {DERAILED}"]
    page.get_by_role("button", name="Mark as seen").click()
    expect(page.locator(".board .fresh")).to_have_count(0)

    page.context.clear_cookies()
    expect(page.get_by_text("You are signed out")).to_be_visible(**SOON)


def test_events_are_ticked_across_pages_reordered_and_downloaded(page_for, reader, report):
    Beat.objects.create(name="Rail", words="train", shared=True)
    for text in (BLAST, DERAILED):
        report(text)
    page = page_for(reader)
    page.goto("/news/?q=explosion")
    page.keyboard.press("j")
    page.keyboard.press("b")
    page.goto("/beats/")
    page.get_by_role("link", name=DERAILED).click()
    page.get_by_label("Briefing").check()
    page.get_by_role("link", name="Make a briefing of 2 events").click()
    expect(page.locator(".briefing h2")).to_have_text([BLAST, DERAILED])

    page.get_by_role("button", name="Move up").last.click()
    expect(page.locator(".briefing h2")).to_have_text([DERAILED, BLAST])
    page.get_by_label("Title").fill("Night desk")
    page.get_by_role("button", name="Markdown").click()
    page.wait_for_url(lambda address: "format=md" in address)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    written = download.value.path().read_text()
    assert written == page.get_by_label("The briefing").input_value()
    assert written.startswith("# Night desk") and written.index(DERAILED) < written.index(BLAST)
