import pytest
from playwright.sync_api import expect

from judging.desk.models import Answer
from tests.browser.desk.steps import chromium_only, press
from tests.desk.factories import answer, candidates


@pytest.fixture
def disputes(query):
    for candidate in candidates(query)[:3]:
        answer("editor_a", candidate, 0)
        answer("editor_b", candidate, 3)


def decisions():
    return list(Answer.objects.filter(decides=True).order_by("pk").values_list("grade", flat=True))


def test_a_key_decides_the_first_disagreement_and_the_decision_can_be_withdrawn(page_for, admin, query, disputes):
    page = page_for(admin)
    page.goto("/team/review/")
    press(page, "2")
    expect(page.get_by_role("heading", name="Disagreements: 2")).to_be_visible()
    assert candidates(query)[0].grade == 2
    page.get_by_role("link", name="Decided").click()
    page.get_by_role("button", name="Withdraw the decision").click()
    expect(page.get_by_role("heading", name="Decided: 0")).to_be_visible()
    assert candidates(query)[0].grade == 0


@pytest.mark.parametrize(("scripts", "name"), [(True, "Relevant"), (False, "Decide")])
@chromium_only
def test_the_second_half_of_a_double_click_does_not_decide_the_next_post(page_for, admin, disputes, scripts, name):
    page = page_for(admin, java_script_enabled=scripts)
    page.goto("/team/review/")
    if not scripts:
        page.get_by_role("combobox").first.select_option("2")
    button = page.get_by_role("button", name=name).first
    button.click()
    expect(page.get_by_role("heading", name="Disagreements: 2")).to_be_visible()
    expect(button).to_be_enabled()
    button.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(500)
    assert decisions() == [2]


def test_just_after_a_decision_no_key_or_tap_decides(page_for, admin, disputes):
    page = page_for(admin)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto("/team/review/")
    with page.expect_navigation():
        press(page, "2")
    press(page, "1")
    page.clock.run_for(500)
    with page.expect_navigation():
        press(page, "3")
    assert decisions() == [2, 3]
