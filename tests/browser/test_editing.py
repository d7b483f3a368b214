import pytest
from playwright.sync_api import expect

from judging.queries.models import Query
from tests.browser.test_platforms import assert_accessible
from tests.fake_platforms.fixtures import fake_mastodon, mastodon  # noqa: F401
from tests.fake_platforms.service import ago
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.test_event_tools import quake as quake

pytestmark = pytest.mark.usefixtures("live_server")


def test_an_admin_retitles_splits_and_merges_an_event_and_makes_its_query(quake, admin, page_for):
    page = page_for(admin, viewport={"width": 390, "height": 800})

    def use(role, name):
        page.get_by_text("Edit this event").click()
        page.get_by_role(role, name=name).click()

    page.goto(quake.get_absolute_url())
    use("textbox", "Your own headline")
    page.keyboard.type("The Lima earthquake\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("The Lima earthquake")

    use("link", "Split…")
    page.get_by_label("Coast road closed").check()
    expect(page.get_by_text("1 ticked")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Move them").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Coast road closed")

    use("link", "Merge…")
    assert_accessible(page)
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The Lima earthquake")

    use("button", "Make a query")
    expect(page.get_by_role("heading", name="Posts 2")).to_be_visible()


def test_a_querys_page_shows_the_posts_that_a_fetch_adds(request, admin, page_for, run_jobs):
    service = request.getfixturevalue("mastodon")
    service.publish_many(service.join("witness", "News from the docks"), "#harbour fire", 3)
    page = page_for(admin)
    page.goto(Query.objects.create(words="harbour fire", event_time=ago(days=1)).get_absolute_url())
    page.get_by_role("button", name="Fetch posts").click()
    page.get_by_text("Rules:").click()
    page.get_by_label("Added criteria").fill("Half typed")
    run_jobs()
    expect(page.locator(".candidates > li")).to_have_count(3, timeout=30_000)
    expect(page.locator("#judging")).not_to_contain_text("no posts yet")
    expect(page.get_by_label("Added criteria")).to_have_value("Half typed")
