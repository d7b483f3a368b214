import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ranking.news.decisions import actions
from ranking.news.models import Action, Decision, ImportanceRating, NewsLabel, Report
from tests.news.events import INQUIRY, ONE_DEAD, OUTLET, SINKING, THREE_DEAD, at, gather
from tests.news.newsroom import FERRY, FERRY_AGAIN, RATES, UNSURE, unrelated
from tests.news.newsroom import newsroom_fixture as newsroom_fixture

# Whole headlines, since a slight event stays off the first page.
STRIKE = "Union calls a two-day strike at the Tarn steel works"
FIRE = "Major fire closes the airport at Velmora for a second day"


def test_an_open_page_changes_without_moving_what_is_being_read(page_for, newsroom, reader, editor):
    ferry, rates, other = (newsroom.story(text) for text in (f"major {FERRY}", RATES, STRIKE))
    page = page_for(reader)
    page.clock.install()
    page.goto("/news/")
    reading = page.locator(f"[data-lead='{rates.lead_id}']")
    place = reading.bounding_box()

    newsroom.publish(FIRE.replace("Major", "major"), author="wire_desk")
    actions.decide(ferry.pk, editor, Action.HIDE)
    actions.decide(other.pk, editor, Action.FALSE)
    page.clock.run_for(5000)
    expect(page.get_by_role("button", name="1 new event")).to_be_visible()
    expect(page.locator("article .standing.false")).to_have_text("False")
    expect(page.locator("article").get_by_text("Ferry sinks off")).to_be_hidden()
    assert reading.bounding_box()["y"] == place["y"]

    page.keyboard.press(".")
    expect(page.locator(".lead h2")).to_have_text(FIRE)


def test_an_events_open_page_announces_a_development_and_shows_it_when_asked(page_for, newsroom, reader):
    posts = newsroom.publish(SINKING, **OUTLET)
    page = page_for(reader)
    page.clock.install()
    page.goto(gather(*posts).get_absolute_url())
    gather(*posts, *newsroom.publish(THREE_DEAD, **OUTLET))
    page.clock.run_for(5000)
    expect(page.locator("h1")).to_have_text(SINKING)
    page.get_by_role("button", name="1 new development").click()
    expect(page.locator("h1")).to_have_text(THREE_DEAD)
    expect(page.locator(".fresh .words > a")).to_have_text([THREE_DEAD])


def test_an_open_page_says_when_it_is_offline_or_signed_out(page_for, newsroom, reader):
    newsroom.publish(FERRY)
    page = page_for(reader)
    page.clock.install()
    page.goto("/news/")
    page.context.set_offline(True)
    expect(page.get_by_text("No connection")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("No connection")).to_be_hidden()
    page.context.clear_cookies()
    page.clock.run_for(5000)
    expect(page.get_by_text("You are signed out")).to_be_visible()
    page.get_by_role("link", name="Sign in").click()
    assert page.url.endswith("/login/?next=/news/")


@pytest.mark.parametrize("address", ["/", "/news/"])
def test_an_empty_page_fills_by_itself(page_for, newsroom, reader, address):
    page = page_for(reader)
    page.clock.install()
    page.goto(address)
    newsroom.publish(FERRY)
    page.clock.run_for(5000)
    expect(page.locator("article h2")).to_have_text(FERRY)


def test_a_laptops_screen_shows_ten_events_with_their_developments(page_for, newsroom, admin):
    for event in range(11):
        gather(*newsroom.publish(*(unrelated(10 * event + story) for story in range(4)), **OUTLET))
    Report.objects.update(clarity=1)  # as if these were sentences
    page = page_for(admin, viewport={"width": 1366, "height": 768})
    for address in ("/", "/news/"):
        page.goto(address)
        expect(page.locator(".developments")).to_have_count(11)
        expect(page.locator("article h2").nth(9)).to_be_in_viewport(ratio=1)


def test_j_and_k_walk_the_stories_and_enter_opens_one(page_for, newsroom, reader):
    newsroom.publish(f"major {FERRY}", STRIKE, RATES)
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
    assert dict(NewsLabel.objects.values_list("pk", "is_news")) == {first.pk: False, rated.pk: True}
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
        actions.decide(newsroom.story(text).pk, editor, Action(standing))
    actions.decide(newsroom.story(unrelated(2)).pk, editor, Action.HIDE)
    reposts = newsroom.publish(*[f"RT @witness: {FERRY}"] * 9, author="fan", created_at=at(2))
    event = gather(*reposts, *newsroom.publish(ONE_DEAD, THREE_DEAD, INQUIRY, **OUTLET))
    page = page_for(editor, color_scheme=scheme, bypass_csp=True, viewport={"width": 360, "height": 740})
    own_pages = (story.get_absolute_url(), event.get_absolute_url())
    for address in ("/", "/news/", *own_pages, "/news/doubtful/", "/news/hidden/", "/news/decisions/"):
        page.goto(address)
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_undo_reaches_the_last_post_of_a_page(page_for, newsroom, editor):
    oldest, last, *_ = newsroom.publish(*(f"maybe {unrelated(number)}" for number in range(26)))
    page = page_for(editor)
    page.goto("/news/doubtful/")
    for key in "j" * 24 + "4":
        page.keyboard.press(key)
    expect(page.locator(".queue > li:focus")).to_contain_text(oldest.text)
    assert NewsLabel.objects.get().post == last
    page.keyboard.press("u")
    expect(page.locator(".queue > li:focus")).to_contain_text(last.text)
    expect(page.locator(".queue > li:focus output")).to_have_text("")
    assert not NewsLabel.objects.exists() and not ImportanceRating.objects.exists()


def test_a_colleagues_answer_is_named_before_it_is_replaced_and_comes_back_on_undo(page_for, newsroom, editor, admin):
    [post] = newsroom.publish(UNSURE)
    page = page_for(editor)
    page.goto("/news/doubtful/")
    actions.answer(post.pk, admin, Action.NOT_NEWS)
    page.keyboard.press("y")
    expect(page.locator("output")).to_contain_text("admin decided: “Not news”")
    page.keyboard.press("y")
    expect(page.locator("output")).to_have_text("Saved")
    page.keyboard.press("u")
    expect(page.locator("output")).to_have_text("")
    assert list(NewsLabel.objects.values_list("editor", "is_news")) == [(admin.pk, False)]


def test_an_answer_whose_reply_was_lost_is_undone_all_the_same(page_for, newsroom, editor):
    newsroom.publish(UNSURE)
    page = page_for(editor)
    page.goto("/news/doubtful/")
    page.route("**/news/posts/*/", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("y")
    expect(page.locator("output")).to_contain_text("Not saved")
    assert NewsLabel.objects.exists()
    page.keyboard.press("u")
    expect(page.locator("output")).to_have_text("")
    assert not NewsLabel.objects.exists()


def test_only_a_deliberate_choice_on_a_story_page_is_saved(page_for, newsroom, editor):
    story = newsroom.story(FERRY)
    page = page_for(editor)
    page.goto(story.get_absolute_url())
    page.get_by_label("Your rating of its importance").press("ArrowDown")
    page.get_by_text("Edit this story").click()
    page.get_by_role("button", name="False").click()
    page.get_by_text("Edit this story").click()
    expect(page.get_by_role("button", name="False", pressed=True)).to_be_visible()
    page.get_by_role("button", name="False").hover()
    page.mouse.down(click_count=2)  # the second click of a double click, on the new page
    page.mouse.up(click_count=2)
    page.get_by_label("Your rating of its importance").select_option("4")
    page.get_by_role("button", name="Rate").click()
    expect(page.get_by_text("Your rating is changed")).to_be_visible()
    assert [str(decision) for decision in Decision.objects.all()] == ["Marked as false", "Rated 4"]
    page.get_by_text("Edit this story").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_text("Edit this story").click()
    expect(page.get_by_role("button", name="False", pressed=False)).to_be_visible()
