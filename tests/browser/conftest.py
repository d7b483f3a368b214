import pytest

from tests.browsers import CHROMIUM, FIREFOX, chromium, firefox
from tests.factories import signed_in

_BROWSERS = {"chromium": (CHROMIUM, chromium), "firefox": (FIREFOX, firefox)}


@pytest.fixture(scope="module")
def browser_name():
    return "chromium"


@pytest.fixture(scope="module")
def browser(browser_name):
    installed, launch = _BROWSERS[browser_name]
    if not installed:
        pytest.skip(f"needs {browser_name.title()}, on PATH or named by ${browser_name.upper()}")
    with launch() as running:
        yield running


@pytest.fixture
def page_for(browser, live_server):
    """`page_for(user)` is a signed-in tab on the live server. A script error or a CSP breach fails the test."""
    contexts, faults = [], []

    def open_page(user=None, **options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        if user:
            session = signed_in(user).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
