from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from judging.desk.models import Answer, Claim, Editor
from judging.desk.query_admin import set_closed
from tests.browser.desk.steps import SYNC, chromium_only, load, press, saved, shows, sign_in
from tests.desk.factories import candidates, reuse_keys
from tests.factories import PASSWORD
from tests.site import Site, wait_for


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
    page.evaluate("""() => {
        const send = fetch;
        let losses = 2;
        window.fetch = async (url, options) => {
            const response = await send(url, options);
            if (options?.body?.includes("token") && losses-- > 0) throw new TypeError("The connection broke");
            return response;
        };
    }""")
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


@chromium_only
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


def test_an_answer_held_across_a_restore_is_not_saved_to_the_query_that_takes_its_keys(browser):
    add_query = "from tests.desk.factories import make_query; make_query(posts=12, order='newest', words={!r})"
    with Site() as site, Site() as rebuilt, browser.new_context() as context:
        site.run("user", "add", "editor", "--role", "editor", input=PASSWORD)
        site.run("backup", site.folder / "old.zip")
        site.python(add_query.format("river flood"))
        site.serve("--processes", 1)
        page = context.new_page()
        page.goto(f"{site.url}/judge/")
        sign_in(page, "editor")
        expect(page.locator("#saved")).to_have_text("All saved", timeout=20_000)
        site.stop()
        press(page, "3")
        expect(page.locator("#saved")).to_have_text("1 not saved yet")
        page.close()

        rebuilt.port, rebuilt.url = site.port, site.url
        rebuilt.run("restore", site.folder / "old.zip")
        rebuilt.python(add_query.format("forest fire"))
        rebuilt.serve("--processes", 1)
        page = context.new_page()
        page.goto(f"{site.url}/judge/")
        sign_in(page, "editor")
        expect(page.locator("#refused")).to_contain_text("Grade 3 for “River flood report number 11”", timeout=20_000)
        assert rebuilt.run("export", "qrels") == ""


def cut_off(page):
    page.route(SYNC, lambda route: route.abort())
    wait_for(lambda: page.evaluate("fetch('sync/').then(() => false, () => true)"), "the route to take effect", 20)


@pytest.fixture
def five_waiting(page):
    """A blank tab of a browser that holds five answers."""
    # Without its cookies, not even the call that a closing page makes gets through.
    cookies = page.context.cookies()
    page.context.clear_cookies()
    press(page, "1", "2", "3", "0", "1")
    expect(page.locator("#saved")).to_have_text("5 not saved yet")
    page.goto("about:blank")
    page.context.add_cookies(cookies)
    assert not Answer.objects.exists()
    return page


def test_a_page_that_opens_on_waiting_answers_counts_them_and_undoes_the_last(five_waiting):
    page = five_waiting
    page.goto("/judge/")
    assert len(saved(page)) == 5
    assert page.locator("#left").inner_text().startswith("7 of 12 left")
    press(page, "u")
    shows(page, 7)
    assert saved(page) == {11: 1, 10: 2, 9: 3, 8: 0}


@pytest.mark.parametrize(
    ("address", "text"), [("/judge/{}/list/?show=graded", "number 7"), ("/judge/queries/", "7 posts")]
)
def test_the_lists_say_all_saved_only_once_they_show_the_answers_that_waited(five_waiting, query, address, text):
    five_waiting.goto(address.format(query.pk))
    saved(five_waiting)
    assert text in five_waiting.locator("main").inner_text()


def test_a_page_that_lacks_waiting_answers_takes_no_key(page):
    cut_off(page)
    press(page, "1", "2")
    page.reload()
    expect(page.locator("#saved")).to_have_text("2 not saved yet")
    press(page, "u", "3")
    page.unroute(SYNC)
    assert saved(page) == {11: 1, 10: 2}


def test_a_second_tab_counts_and_sends_the_answers_of_the_first(page, query):
    other = load(page.context.new_page(), f"/judge/{query.pk}/list/?show=graded")
    cut_off(other)
    page.context.set_offline(True)
    press(page, "1", "2")
    expect(other.locator("#saved")).to_have_text("2 not saved yet")
    page.close()
    other.context.set_offline(False)
    other.unroute(SYNC)
    assert saved(other) == {11: 1, 10: 2}
    assert other.get_by_role("combobox").count() == 2


@pytest.mark.parametrize("hours_wrong", [-5, 0, 5])
def test_the_answer_given_last_stands_whatever_arrives_last_and_whatever_the_clocks_say(
    page_for, editor, query, hours_wrong
):
    laptop, phone = page_for(editor), page_for(editor)
    laptop.clock.set_system_time(timezone.now() + timedelta(hours=hours_wrong))
    for device in (laptop, phone):
        shows(load(device, "/judge/"), 11)
    cut_off(laptop)
    press(laptop, "3")
    laptop.wait_for_timeout(1000)
    press(phone, "1")
    assert saved(phone) == {11: 1}
    laptop.clock.set_system_time(timezone.now())
    laptop.bring_to_front()
    laptop.unroute(SYNC)
    assert saved(laptop) == {11: 1}
    assert Answer.objects.count() == 2


def test_an_answer_whose_keys_have_passed_to_another_post_is_reported_until_it_is_dismissed(page, query):
    cut_off(page)
    press(page, "3")
    reuse_keys(query)
    page.unroute(SYNC)
    expect(page).to_have_url("/judge/queries/?gone=1", timeout=20_000)
    page.goto("/judge/")
    expect(page.locator("#refused")).to_contain_text("Grade 3 for “River flood report number 11”")
    expect(page.locator("#saved")).to_have_text("1 not saved")
    page.get_by_role("button", name="Dismiss").click()
    assert saved(page) == {}


def test_answers_follow_their_editors_name_when_the_editors_key_changes(five_waiting):
    Claim.objects.all().delete()
    Editor.objects.update(name="somebody_else")
    five_waiting.goto("/judge/")
    assert len(saved(five_waiting)) == 5
    assert set(Answer.objects.values_list("editor__name", flat=True)) == {"editor"}


def keep_in_first_format(page, editor_key, query, candidate):
    item = {"url": f"/judge/{query.pk}/sync/", "token": "1-2", "candidate": candidate.pk, "answer": "2", "note": "Seen"}
    page.evaluate(
        "([key, item]) => localStorage.setItem(key, JSON.stringify({ ...item, seconds: 3, pressed: Date.now() }))",
        [f"twitrank.answer.{editor_key}.1-2", item],
    )


def test_an_answer_kept_in_the_first_format_is_saved(page, query):
    keep_in_first_format(page, Editor.objects.get().pk, query, candidates(query)[11])
    page.reload()
    assert saved(page) == {11: 2}
    assert Answer.objects.get().note == "Seen"


def test_an_answer_kept_in_the_first_format_is_not_saved_to_a_post_that_came_later(page, query):
    keep_in_first_format(page, Editor.objects.get().pk, query, candidates(query)[11])
    page.goto("/account/")
    reuse_keys(query)
    page.goto("/judge/")
    expect(page.locator("#refused")).to_contain_text("Grade 2, with the note “Seen”. The post has been removed")
    assert not Answer.objects.exists()


def test_an_answer_kept_under_another_editors_key_is_mentioned_and_left(page, query):
    keep_in_first_format(page, Editor.named("colleague").pk, query, candidates(query)[11])
    page.reload()
    expect(page.locator("#of-others")).to_contain_text("1 answer from another sign-in")
    assert saved(page) == {}


def test_an_answer_given_before_closing_is_saved_and_one_given_after_is_reported(page, query):
    cut_off(page)
    press(page, "3")
    expect(page.locator("#saved")).to_have_text("1 not saved yet")
    set_closed(query, True)
    page.wait_for_timeout(1000)
    press(page, "1")
    expect(page.locator("#saved")).to_have_text("2 not saved yet")
    page.unroute(SYNC)
    expect(page.locator("#saved")).to_have_text("1 not saved", timeout=20_000)
    expect(page.locator("#refused")).to_contain_text("number 10”. The query had been closed.")
    assert Answer.objects.get().grade == 3
