import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from judging.desk.models import Answer, Claim
from judging.desk.priorities import set_priorities
from judging.queries.models import Candidate
from tests.desk.factories import answer, candidates, make_query
from tests.factories import PASSWORD
from tests.site import Site, wait_for
from twitrank.posts.models import Post

SYNC = "**/sync/"


@pytest.fixture
def query(live_server):
    """Its posts are shown from number 11 down to number 0."""
    return make_query(posts=12)


@pytest.fixture
def page(page_for, editor, query):
    page = page_for(editor)
    with page.expect_response(SYNC):
        page.goto("/judge/")
    page.wait_for_load_state("networkidle")
    return page


def shows(page, number):
    expect(page.locator("#post .text")).to_have_text(f"River flood report number {number}")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def sign_in(page, name):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Enter")


def saved(page):
    """The standing answers by their post's number, once the page says that all are saved."""
    expect(page.locator("#saved")).to_have_text("All saved", timeout=20_000)
    standing = Answer.objects.filter(stands=True).exclude(kind="clear").select_related("candidate__post")
    return {int(one.candidate.post.text.split()[-1]): one.kind if one.grade is None else one.grade for one in standing}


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
    shows(page, 11)
    assert saved(page) == {10: "skip", 9: "cant_tell"}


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


def test_a_key_opens_the_link(page, live_server):
    Post.objects.update(link=f"{live_server.url}/health/")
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


def test_grading_goes_on_through_a_lost_connection(page):
    page.context.set_offline(True)
    press(page, "0", "1", "2", "u", "3")
    shows(page, 8)
    expect(page.locator("#saved")).to_have_text("5 not saved yet")
    expect(page.locator("#trouble")).to_contain_text("No connection")
    assert not Answer.objects.exists()
    page.context.set_offline(False)
    assert saved(page) == {11: 0, 10: 1, 9: 3}
    expect(page.locator("#trouble")).to_be_hidden()


def test_unsent_grades_outlive_their_tab_and_their_posts_are_not_shown_again(page):
    context = page.context
    context.set_offline(True)
    press(page, "1", "2")
    expect(page.locator("#saved")).to_have_text("2 not saved yet")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto("/judge/")
    shows(page, 9)
    assert saved(page) == {11: 1, 10: 2}


def test_a_grade_whose_reply_was_lost_is_saved_once(page):
    page.route(SYNC, lambda route: (route.fetch(), route.abort()), times=2)
    press(page, "3")
    assert saved(page) == {11: 3}
    assert Answer.objects.count() == 1


def test_grades_wait_for_an_expired_sign_in(page, editor):
    Session.objects.all().delete()
    press(page, "2", "3")
    expect(page.locator("#trouble")).to_contain_text("Your sign-in has expired. 2 answers")
    page.get_by_role("link", name="Sign in").click()
    sign_in(page, editor.username)
    shows(page, 9)
    assert saved(page) == {11: 2, 10: 3}


def test_a_form_without_javascript_is_carried_through_an_expired_sign_in(page_for, editor, query):
    page = page_for(editor, java_script_enabled=False)
    page.goto("/judge/")
    Session.objects.all().delete()
    page.locator(".note summary").click()
    page.get_by_role("textbox", name="Note").fill("有图 & more")
    page.get_by_role("button", name="Informative").click()
    sign_in(page, editor.username)
    page.get_by_role("button", name="Save and get more").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert list(Answer.objects.values_list("grade", "note")) == [(3, "有图 & more")]


def test_grades_given_while_the_server_is_down_are_saved_when_it_is_back(browser):
    with Site() as site, browser.new_context() as context:
        site.python("from tests.desk.factories import make_query; make_query(posts=12, order='newest')")
        site.run("user", "add", "editor", "--role", "editor", input=PASSWORD)
        site.serve("--processes", 1)
        page = context.new_page()
        page.goto(f"{site.url}/judge/")
        sign_in(page, "editor")
        shows(page, 11)
        page.wait_for_load_state("networkidle")
        site.stop()
        press(page, "1", "2", "3")
        expect(page.locator("#saved")).to_have_text("3 not saved yet")
        site.serve("--processes", 1)
        expect(page.locator("#saved")).to_have_text("All saved", timeout=20_000)
        assert [line[-1] for line in site.run("export", "qrels").splitlines()] == ["3", "2", "1"]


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


def test_a_key_decides_the_first_disagreement(page_for, admin, query):
    candidate = candidates(query)[0]
    answer("editor_a", candidate, 0)
    answer("editor_b", candidate, 3)
    page = page_for(admin)
    page.goto("/team/review/")
    press(page, "2")
    expect(page.get_by_text("No disagreement is open")).to_be_visible()
    assert Candidate.objects.get(pk=candidate.pk).grade == 2
