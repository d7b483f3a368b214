"""The system's browsers, for browser tests and benchmarks."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


def _find(variable, *names):
    return os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)


CHROMIUM = _find("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
FIREFOX = _find("FIREFOX", "firefox", "firefox-esr")


def _playwright():
    # It keeps an event loop in this thread, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    return sync_playwright()


@contextmanager
def chromium():
    with _playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@contextmanager
def firefox(**options):
    with _playwright() as playwright:
        # This channel drives Mozilla's own build, through WebDriver BiDi.
        browser = playwright.firefox.launch(executable_path=FIREFOX, channel="moz-firefox", **options)
        yield browser
        browser.close()
