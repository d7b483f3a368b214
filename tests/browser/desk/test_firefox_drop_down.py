"""Firefox draws an open drop-down outside the page, where only a keyboard reaches it: here, a virtual screen's."""

import os
import shutil
import subprocess
import time

import pytest
from playwright.sync_api import expect

from judging.desk.models import Answer
from tests.browser.desk.steps import load, saved
from tests.browsers import FIREFOX, firefox
from tests.site import wait_for

pytestmark = pytest.mark.skipif(
    not (FIREFOX and shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Firefox, Xvfb and xdotool"
)


@pytest.fixture(scope="module")
def screen():
    """The environment of a program that draws on it."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


@pytest.fixture(scope="module")
def browser(screen):
    with firefox(headless=False, env=screen) as running:
        yield running


def open_and_press(page, screen, *keys):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=screen, check=True, timeout=30)

    xdotool("search", "--sync", "--onlyvisible", "--name", "TwitRank", "windowfocus", "--sync")
    page.get_by_role("combobox").first.focus()
    wait_for(lambda: page.evaluate("document.hasFocus()"), "the window to take the keyboard", 20)
    xdotool("key", "Down")
    expect(page.locator("select:open")).to_be_attached(timeout=20_000)
    time.sleep(2)  # the page hears of the list before the browser has drawn it
    xdotool("key", "--delay", "200", *keys)
    expect(page.locator("select:open")).not_to_be_attached(timeout=20_000)


@pytest.mark.parametrize("view", ["", "list/"])
def test_an_open_drop_down_saves_on_enter_and_not_on_escape(page_for, editor, query, screen, view):
    page = load(page_for(editor), f"/judge/{query.pk}/{view}")
    open_and_press(page, screen, "Down", "End", "Escape")
    open_and_press(page, screen, "Down", "Down", "Return")
    wait_for(Answer.objects.exists, "the answer", 20)
    assert (saved(page), Answer.objects.count()) == ({11: 1}, 1)
