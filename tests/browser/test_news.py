import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ranking.news import editing
from ranking.news.models import ImportanceRating, NewsMark
from tests.news.newsroom import FERRY, FERRY_AGAIN, RATES, UNSURE, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture


def test_an_open_page_changes_without_moving_what_is_being_read(page_for, newsroom, reader):
    ferry, rates, other = (newsroom.story(text) for text in (f"major {FERRY}", RATES, unrelated(1)))
    page = page_for(reader)
    page.clock.install()
    page.goto("/news/")
    reading = page.locator(f"article[data-lead='{rates.lead_id}']")
    place = reading.bounding_box()

    newsroom.publish("major fire closes the airport", author="wire_desk")
    editing.hide(ferry.pk, True)
    editing.set_standing(other.pk, "false")
    page.clock.run_for(5000)
    expect(page.get_by_role("button", name="1 new story")).to_be_visible()
    expect(page.locator("article .standing.false")).to_have_text("False")
    expect(page.locator("article").get_by_text("Ferry sinks off")).to_be_hidden()
    assert reading.bounding_box()["y"] == place["y"]

    page.keyboard.press(".")
    expect(page.locator(".lead h2")).to_have_text("Major fire closes the airport")


def test_j_and_k_walk_the_stories_and_enter_opens_one(page_for, newsroom, reader):
    newsroom.publish(f"major {FERRY}", unrelated(1), RATES)
    page = page_for(reader)
    page.goto("/news/")
    for key in ("j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text(RATES)


def test_an_editor_clears_the_queue_by_keyboard(page_for, newsroom, editor):
    last, rated, _, first = newsroom.publish(*(f"{UNSURE} {number}" for number in range(4)))
    page = page_for(editor)
    page.goto("/news/doubtful/")
    for key in "nyuj4":
        page.keyboard.press(key)
    expect(page.locator("output")).to_have_text(["Saved", "", "Saved, importance 4", ""])
    assert dict(NewsMark.objects.values_list("pk", "is_news")) == {first.pk: False, rated.pk: True}
    assert list(ImportanceRating.objects.values_list("post", "value")) == [(rated.pk, 4)]
    expect(page.locator(".queue > li:focus")).to_contain_text(last.text)


def test_an_answer_that_was_not_saved_says_so(page_for, newsroom, editor):
    newsroom.publish(UNSURE)
    page = page_for(editor)
    page.goto("/news/doubtful/")
    page.context.set_offline(True)
    page.keyboard.press("y")
    expect(page.locator("output")).to_contain_text("Not saved")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_news_pages_are_accessible_and_fit_a_phone(page_for, newsroom, editor, scheme):
    story = newsroom.story(FERRY)
    newsroom.publish(FERRY_AGAIN, UNSURE, f"Coast guard denies report: {FERRY}", author="wire_desk")
    for standing, text in (
        ("confirmed", RATES),
        ("disputed", unrelated(1)),
        ("false", "【临江大桥因洪水封闭】车辆请绕行"),
    ):
        editing.set_standing(newsroom.story(text).pk, standing)
    editing.hide(newsroom.story(unrelated(2)).pk, True)
    page = page_for(editor, color_scheme=scheme, bypass_csp=True, viewport={"width": 360, "height": 740})
    for address in ("/news/", story.get_absolute_url(), "/news/doubtful/", "/news/hidden/"):
        page.goto(address)
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
