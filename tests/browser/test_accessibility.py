"""axe-core's WCAG 2.1 A and AA rules on every kind of page that links lead to."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from ranking.front.demo.builder import build
from tests.crawl import crawl, kind_of
from tests.factories import signed_in
from tests.jobs.tasks import greet
from twitrank.core.progress import Progress
from twitrank.jobs.queue import enqueue
from twitrank.people.models import Invitation

RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"], "preload": False}
LOOKS = [
    {"color_scheme": "light", "viewport": {"width": 1280, "height": 900}},
    {"color_scheme": "dark", "viewport": {"width": 375, "height": 800}},
]


def faults_of(page, address):
    page.goto(address)
    for violation in Axe().run(page, options=RULES).response["violations"]:
        yield f"{address}: {violation['id']} at {violation['nodes'][0]['target']}"
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        yield f"{address}: wider than the screen"


@pytest.mark.parametrize("look", LOOKS, ids=["light desktop", "dark phone"])
def test_every_page_passes(page_for, admin, look):
    build(Progress())
    enqueue(greet, title="Greet")
    client = signed_in(admin)
    pages = {}
    for address, response in crawl(lambda address: client.get(address, follow=True)):
        if "text/html" in response.headers["Content-Type"]:
            pages.setdefault(kind_of(address)[0], address)
    assert len(pages) > 30

    inside, outside = page_for(admin, **look), page_for(**look)
    faults = [fault for address in pages.values() for fault in faults_of(inside, address)]
    entrances = ["/login/", f"/join/{Invitation().issue()}/", "/no-such-page/"]
    faults += [fault for address in entrances for fault in faults_of(outside, address)]
    assert not faults, "\n".join(faults)
