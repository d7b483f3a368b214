from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ranking.relevance.training import train
from tests.factories import make_posts
from tests.search.graded import SUBJECTS, grade_queries
from twitrank.core.progress import Progress
from twitrank.posts import vocabulary


def assert_fit_for_a_phone_and_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    found = Axe().run(page, options={"preload": False})  # preloading styles would breach the CSP
    assert not found.violations_count, found.generate_report()


def test_a_reader_searches_filters_and_compares(page_for, reader):
    make_posts("The river has flooded the old town", "The river has flooded the old town", "a calm river")
    make_posts("Flooding closes the river bridge", platform="bluesky")
    page = page_for(reader, viewport={"width": 375, "height": 700})
    page.goto("/search/")
    page.get_by_label("Search posts").fill("river flood")
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_have_count(3)
    page.get_by_text("Why this result").first.click()
    expect(page.locator(".reasons li").first).to_be_visible()
    page.get_by_text("1 copy").click()
    assert_fit_for_a_phone_and_accessible(page)

    page.get_by_role("link", name="Side by side").click()
    expect(page.locator(".hit")).to_have_count(5)
    page.get_by_label("Platform").select_option("Bluesky")
    expect(page.locator(".hit")).to_have_count(2)
    assert_fit_for_a_phone_and_accessible(page)


def test_a_long_result_shows_its_first_lines_until_asked(page_for, reader):
    make_posts("The river has flooded the old town.\n" * 30)
    page = page_for(reader, viewport={"width": 375, "height": 700})
    page.goto("/search/?q=river")
    text = page.locator(".hit .text")
    assert text.bounding_box()["height"] < 200
    assert_fit_for_a_phone_and_accessible(page)
    page.get_by_label("Whole post").check()
    assert text.bounding_box()["height"] > 600


def test_the_box_completes_by_keyboard_and_by_pointer(page_for, reader):
    make_posts("The harbour ferry is late", "The harbour is calm", author="harbourmaster")
    vocabulary.take_a_turn(Progress())
    page = page_for(reader, viewport={"width": 375, "height": 700})
    page.goto("/search/")
    box = page.get_by_role("combobox", name="Search posts")
    options = page.get_by_role("listbox", name="Suggestions").get_by_role("option")
    box.press_sequentially("harb")
    expect(options).to_have_text(["harbour", "from:harbourmaster Account"])
    expect(box).to_have_attribute("aria-expanded", "true")
    assert_fit_for_a_phone_and_accessible(page)
    box.press("Escape")
    expect(options).to_have_count(0)
    expect(box).to_have_value("harb")

    box.press("ArrowDown")
    expect(options).to_have_count(2)
    box.press("ArrowUp")
    expect(box).to_have_attribute("aria-activedescendant", options.last.get_attribute("id"))
    box.press("Enter")
    expect(page.locator(".hit")).to_have_count(2)

    box.fill("harbour f")
    options.filter(has_text="harbour ferry").click()
    expect(page).to_have_title("harbour ferry · Search · TwitRank")


def test_an_admin_reads_a_report_and_rolls_back_in_one_click(page_for, admin):
    grade_queries(SUBJECTS[:4])
    train(Progress(), "published")
    train(Progress())
    page = page_for(admin, viewport={"width": 375, "height": 700}, color_scheme="dark")
    page.goto("/models/")
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("row").filter(has_text="published").locator(".badge")).to_have_text("Live")
    assert_fit_for_a_phone_and_accessible(page)
    for link in ("Compare the rankers", "Its full report"):
        page.get_by_role("link", name=link).click()
        expect(page.locator(".chart svg").first).to_be_visible()
        assert_fit_for_a_phone_and_accessible(page)
