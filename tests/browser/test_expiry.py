from playwright.sync_api import expect

from tests.factories import make_posts
from twitrank.jobs.models import Job


def test_an_admin_sees_the_count_and_then_removes_once(page_for, admin):
    make_posts("Ferry late", "Bridge shut")
    page = page_for(admin)
    page.goto("/setup/")
    page.get_by_label("Older than, in days").fill("30")
    page.get_by_role("button", name="Count them").click()
    expect(page.locator("#expiry")).to_contain_text("2 to remove")
    page.get_by_role("button", name="Remove them for good").click()
    expect(page.locator("#started-job")).to_contain_text("Expire ungraded posts older than 30 days")
    assert Job.objects.get(task="posts.expire").arguments == {"days": 30, "daily": False}
