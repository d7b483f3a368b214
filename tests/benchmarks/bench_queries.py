"""From news feeds to a set of 50 queries with their posts, and the demo's start."""

import re
import time

from tests.benchmarks.harness import SHARED, milliseconds, p95, sized
from tests.benchmarks.synthetic import write_site
from tests.loopback import running_server
from tests.site import Site, wait_for

POSTS = sized(100_000, 15_000)


def run(report):
    with Site(first_start=True) as site:
        report.add("Demo, start to first page", milliseconds(lambda: site.serve("--demo")) / 1000, "s", at_most=30)

    with Site(TWITRANK_ALLOW_PRIVATE_ADDRESSES="1") as site, running_server() as outlets:
        synthetic = write_site(site.folder / "synthetic", POSTS)
        site.run("import", synthetic.posts)
        site.serve()
        session = site.sign_in()

        def page(path):
            return session.get(site.url + path).text

        started = time.perf_counter()
        for path in sorted((SHARED / "samples" / "feeds").iterdir()):
            session.post(f"{site.url}/feeds/", {"url": outlets.serve(f"/{path.name}", path.read_bytes())})
        wait_for(lambda: "being read" not in page("/queries/suggested/"), "the suggestions")
        report.add("11 real feeds, added to suggested queries", time.perf_counter() - started, "s")

        shown = re.findall(r'name="shown" value="(\d+)"', page("/queries/suggested/"))
        accept = {"action": "accept", "chosen": shown, "shown": shown}
        took = milliseconds(lambda: session.post(f"{site.url}/queries/suggested/", accept).raise_for_status())
        report.add(f"Accepting {len(shown)} suggestions", took, "ms")

        def add_query(words):
            assert session.post(f"{site.url}/queries/new/", {"words": words}, allow_redirects=False).is_redirect

        times = [milliseconds(lambda words=words: add_query(words)) for words in set(synthetic.searches["event"])]
        report.add(f"New query with its candidates, {POSTS:,} posts, p95", p95(times), "ms")
        paths = ["/queries/", "/queries/suggested/", "/feeds/", f"/queries/{len(shown) + 1}/"]
        slowest = max(p95([milliseconds(lambda path=path: page(path)) for _ in range(20)]) for path in paths)
        report.add("Slowest query or feed page, p95", slowest, "ms", at_most=200)
