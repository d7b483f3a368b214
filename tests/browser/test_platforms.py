import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from judging.queries.models import Query
from judging.sources.connections import save_keys
from tests.fake_platforms.fixtures import bluesky, fake_bluesky, fake_mastodon, fake_x, mastodon, x  # noqa: F401
from tests.fake_platforms.service import ago
from tests.fake_platforms.x import TOKEN

pytestmark = pytest.mark.usefixtures("live_server", "bluesky", "mastodon", "x")


def assert_accessible(page):
    results = Axe().run(page, options={"preload": False})  # preloading styles would breach the CSP
    assert results.violations_count == 0, results.generate_report()


def test_an_admin_connects_x_sees_the_price_and_watches_posts_arrive(request, admin, page_for, run_jobs):
    service = request.getfixturevalue("x")
    service.publish_many(service.join("witness", "News from the docks"), "harbour fire", 14)
    query = Query.objects.create(words="harbour fire", event_time=ago(days=1))
    save_keys("x", {})
    page = page_for(admin)

    page.goto("/sources/")
    card = page.locator("#x")
    card.get_by_text("Add a key").click()
    card.get_by_label("Bearer token").fill(TOKEN)
    card.get_by_role("button", name="Save and test").click()
    expect(page.get_by_role("status")).to_contain_text("X accepted the key")
    card.get_by_label("Monthly budget").fill("20")
    card.get_by_role("button", name="Set the budget").click()
    expect(page.get_by_role("status")).to_contain_text("$20.00")
    assert_accessible(page)

    page.goto(query.get_absolute_url())
    page.get_by_role("checkbox", name="X", exact=True).check()
    page.get_by_role("button", name="Fetch posts").click()
    expect(page.get_by_role("heading", name="The cost on X")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Spend up to $4.00").click()
    expect(page.locator("#sources")).to_contain_text("Fetching")
    run_jobs()
    expect(page.locator("#sources")).to_contain_text("X Done 14 posts, 14 added for grading", timeout=30_000)

    page.get_by_role("checkbox", name="Bluesky").check()
    page.get_by_role("button", name="Follow this event").click()
    expect(page.locator("#sources")).to_contain_text("Bluesky stream")
    assert_accessible(page)
    page.get_by_role("button", name="Stop fetching and following").click()
    expect(page.locator("#sources")).to_contain_text("Stopped by an admin")

    for path in ("/sources/accounts/", "/golive/"):
        page.goto(path)
        assert_accessible(page)
