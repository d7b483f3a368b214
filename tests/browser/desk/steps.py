"""What an editor does and sees at the desk."""

from playwright.sync_api import expect

from judging.desk.models import Answer
from tests.factories import PASSWORD

SYNC = "**/sync/"


def load(page, address):
    with page.expect_response(SYNC) as first_call:
        page.goto(address)
    first_call.value.finished()
    return page


def shows(page, number):
    expect(page.locator("#post .text")).to_have_text(f"River flood report number {number}", timeout=20_000)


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
