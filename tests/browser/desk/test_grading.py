import pytest
from playwright.sync_api import expect

from judging.desk.models import Answer, Claim
from judging.desk.priorities import set_priorities
from judging.desk.query_admin import set_closed
from tests.browser.desk.steps import chromium_only, load, press, saved, shows
from tests.desk.factories import answer, candidates, make_query
from tests.site import wait_for
from twitrank.posts.models import Post


def test_one_key_a_post_grades_a_query_to_its_end(page):
    for number in range(11, -1, -1):
        shows(page, number)
        press(page, str(number % 4))
    expect(page.get_by_role("heading", name="This query is finished")).to_be_visible()
    assert saved(page) == {number: number % 4 for number in range(12)}
    assert Answer.objects.filter(seconds__isnull=False).count() == Answer.objects.count() == 12


def test_keys_skip_doubt_undo_and_go_back(page):
    press(page, "3", "s", "c", "1", "u")
    shows(page, 8)
    press(page, "ArrowLeft", "ArrowLeft", "ArrowLeft")
    expect(page.locator(".grades .chosen")).to_contain_text("Informative")
    press(page, "2", "ArrowRight", "ArrowRight")
    shows(page, 8)
    assert saved(page) == {11: 2, 10: "skip", 9: "cant_tell"}
    expect(page.locator("#left")).to_contain_text("9 of 12 left")
    press(page, "u")
    assert saved(page)[11] == 3
    page.reload()
    shows(page, 8)
    press(page, "u")
    shows(page, 9)
    assert saved(page) == {11: 3, 10: "skip"}


def test_digits_in_a_note_or_in_the_help_grade_nothing_and_a_held_key_grades_once(page):
    press(page, "?", "1")
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Escape", "n")
    page.keyboard.type("3 sources")
    expect(page.locator("#saved")).to_have_text("Note not saved yet")
    press(page, "Enter")
    assert saved(page) == {}
    page.reload()
    expect(page.get_by_role("textbox", name="Note")).to_have_value("3 sources")
    for _ in range(4):
        page.keyboard.down("2")
    assert saved(page) == {11: 2}
    assert Answer.objects.get(stands=True).note == "3 sources"


def test_enter_held_on_a_button_grades_once(page):
    page.get_by_role("button", name="Informative").focus()
    for _ in range(4):
        page.keyboard.down("Enter")
    assert saved(page) == {11: 3}


@pytest.mark.parametrize("fields", [["link"], ["text"], ["link", "text"], ["link", "card_title"]])
def test_a_key_opens_the_link(page, live_server, fields):
    Post.objects.update(**dict.fromkeys(fields, f"{live_server.url}/health/"))
    page.reload()
    with page.context.expect_page() as opened:
        press(page, "o")
    expect(opened.value).to_have_url(f"{live_server.url}/health/")


def test_the_drop_down_grades_in_both_views(page):
    page.get_by_role("combobox").select_option("2")
    shows(page, 10)
    assert saved(page) == {11: 2}
    page.get_by_role("link", name="List").click()
    page.get_by_label("Grade of post 2", exact=True).select_option("1")
    page.get_by_label("Grade of post 4", exact=True).focus()
    press(page, "3", "0")
    assert saved(page) == {11: 2, 9: 1, 7: 3, 6: 0}
    page.get_by_role("button", name="Next posts").click()
    expect(page.get_by_role("combobox")).to_have_count(8)


@chromium_only
def test_the_drop_downs_and_buttons_work_without_javascript(page_for, editor, query):
    page = page_for(editor, java_script_enabled=False)
    page.goto("/judge/")
    page.get_by_role("combobox").select_option("1")
    page.get_by_role("button", name="Save").click()
    shows(page, 10)
    page.get_by_role("button", name="Informative").click()
    shows(page, 9)
    page.get_by_role("link", name="List").click()
    page.get_by_label("Grade of post 1", exact=True).select_option("0")
    page.get_by_label("Grade of post 2", exact=True).select_option("2")
    page.get_by_role("button", name="Save and get more").click()
    expect(page.get_by_role("status")).to_have_text("Saved 2 answers.")
    assert [one.grade for one in candidates(query)][-5:] == [None, 2, 0, 3, 1]


def test_a_new_order_overtakes_the_posts_fetched_ahead_but_not_the_one_on_screen(page, query):
    press(page, "1")
    saved(page)
    with page.expect_response(lambda response: "number 0" in response.text()):
        set_priorities(query.pk, {candidates(query)[0].pk: 1})
    page.wait_for_timeout(100)
    shows(page, 10)
    press(page, "1")
    shows(page, 0)


def test_leaving_the_desk_gives_the_posts_back(page):
    assert Claim.objects.count() == 8
    page.goto("/account/")
    assert wait_for(lambda: not Claim.objects.exists(), "the claims to go", 20)


@chromium_only
def test_a_phone_has_big_buttons_in_reach_however_long_the_post(page_for, editor, live_server):
    make_query("River flood " * 300 + "0", "River flood " * 300 + "1")
    page = page_for(editor, viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    page.goto("/judge/")
    button = page.get_by_role("button", name="Relevant")
    expect(button).to_be_in_viewport(ratio=1)
    assert min(button.bounding_box()["width"], button.bounding_box()["height"]) >= 64
    page.wait_for_load_state("networkidle")
    page.evaluate("scrollTo(0, 400)")
    button.tap()
    assert saved(page) == {1: 2}
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize("view", ["", "list/", "list/?show=graded"])
def test_keys_that_change_a_closed_drop_down_save_nothing(page_for, editor, query, view):
    answer(editor.username, candidates(query)[-1], 2)
    page = load(page_for(editor), f"/judge/{query.pk}/{view}")
    # The browser's own drop-down, as browsers have it that lack the styled one.
    page.evaluate("document.querySelector('select').style.appearance = 'auto'")
    select = page.get_by_role("combobox").first
    before = select.input_value()
    for key in ("PageDown", "PageUp", "End", "Home", "ArrowLeft", "ArrowRight", "g", "Control+End", "Shift+End"):
        select.focus()
        press(page, key)
        assert Answer.objects.count() == 1, key
    expect(select).to_have_value(before)
    assert (saved(page), Answer.objects.count()) == ({11: 2}, 1)


@pytest.mark.parametrize("view", ["", "list/"])
@chromium_only
def test_an_open_drop_down_saves_on_enter_or_a_click_and_not_on_escape(page_for, editor, query, view):
    page = load(page_for(editor), f"/judge/{query.pk}/{view}")
    select = page.get_by_role("combobox").first
    select.focus()
    press(page, "ArrowDown", "ArrowDown", "End", "Escape", "g", "End", "Escape")
    assert saved(page) == {}
    press(page, "ArrowDown", "ArrowDown", "ArrowDown", "Enter")
    assert saved(page) == {11: 1}
    page.get_by_role("combobox").nth(1 if view else 0).click()
    page.locator("select:open").get_by_role("option", name="3 Informative").click()
    assert saved(page) == {11: 1, 10: 3}


@pytest.mark.parametrize("view", ["", "list/?show=graded"])
def test_undo_goes_back_one_answer_at_a_time_across_page_loads(page, query, view):
    press(page, "3", "ArrowLeft", "1")
    assert saved(page) == {11: 1}
    for left in ({11: 3}, {}):
        press(load(page, f"/judge/{query.pk}/{view}"), "u")
        assert saved(page) == left


def test_a_closed_query_shows_its_grades_and_takes_no_key(page, query):
    press(page, "s")
    saved(page)
    set_closed(query, True)
    for view in ("list/?show=passed", ""):
        press(load(page, f"/judge/{query.pk}/{view}"), "ArrowLeft", "3", "u")
        assert saved(page) == {11: "skip"}
