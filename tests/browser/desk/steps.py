"""What an editor does and sees at the desk."""

import pytest
from playwright.sync_api import expect

from judging.desk.models import Answer
from tests.factories import PASSWORD

SYNC = "**/sync/"
# In Firefox, Playwright cannot switch scripts off, tap, count clicks, or reach into an open drop-down.
chromium_only = pytest.mark.parametrize("browser_name", ["chromium"], scope="module")
# The network has a reply some time before the page's script has acted on it.
_MARK_WHEN_HEARD = """{
  const read = Response.prototype.json;
  Response.prototype.json = async function () {
    const reply = await read.call(this);
    if (this.url.endsWith("/sync/")) setTimeout(() => (document.documentElement.dataset.heard = true));
    return reply;
  };
}"""


def load(page, address):
    """Open a page of the desk, and wait until it holds the posts after the first: a key grades none but one in view."""
    page.add_init_script(_MARK_WHEN_HEARD)
    page.goto(address)
    expect(page.locator("html[data-heard]")).to_be_attached(timeout=20_000)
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
