"""Every page, JSON route and command on a made-up site of 100,000 and of 1,000,000 posts, on both databases.

SCALE_POSTS=100000 and SCALE_DATABASES=SQLite choose a part. PostgreSQL needs TEST_POSTGRESQL_URL.
"""

import json
import os
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from tests.benchmarks.bench_search import time_searches
from tests.benchmarks.harness import QUICK, measure, milliseconds, p95, sized, wait_until_idle, wait_until_scored
from tests.benchmarks.synthetic import write_site
from tests.crawl import crawl, kind_of
from tests.desk.editors import HttpEditor
from tests.site import OPEN_QUERY, POSTGRESQL_URL, Site

SIZES = [int(size) for size in os.environ.get("SCALE_POSTS", sized("100000,1000000", "20000")).split(",")]
DATABASES = os.environ.get("SCALE_DATABASES", "SQLite,PostgreSQL" if POSTGRESQL_URL and not QUICK else "SQLite").split(
    ","
)
NEWS_ROUTES = ("/", "/news/", "/api/news", "/news/feed.atom")
READERS, READING_SECONDS = 8, sized(8, 3)
LATER_POSTS = sized(30_000, 3000)
# Seconds for a million posts.
TARGETS = {
    "SQLite": {"import": 60, "restore": 35, "score": 180},
    "PostgreSQL": {"import": 90, "restore": 60, "score": 180},
}
PAGES_OF_A_KIND = 20
_BEATS_AND_ACCOUNTS = """
from django.db.models import Count
from ranking.beats.models import Beat
from twitrank.people.models import User
from twitrank.posts.models import Post
owner = User.objects.get(username="reader")
beats = [Beat.objects.create(name=f"Beat {{n}}", words=words, owner=owner).pk for n, words in enumerate({words!r})]
busiest = Post.objects.exclude(account=None).values("account").annotate(posts=Count("pk")).order_by("-posts")
print([beats, [row["account"] for row in busiest[:{count}]]])
"""


class Column:
    """Files its rows under one size and database."""

    def __init__(self, report, name):
        self.add = partial(report.add, column=name)


def run(report):
    _first_start(report)
    imports = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            files = write_site(Path(folder), size)
            later = write_site(Path(folder, "later"), LATER_POSTS, seed=1, days=1)
            for database in DATABASES:
                column = Column(report, f"{size:,}, {database}")
                targets = TARGETS[database] if size == 1_000_000 else {}
                with Site(postgresql=database == "PostgreSQL") as site:
                    cost = imports[size, database] = measure(site, "import", files.posts)
                    column.add("`import`", cost.seconds, "s", at_most=targets.get("import"))
                    column.add("`import`, memory", cost.megabytes, "MB")
                    if small := imports.get((size / 10, database)):
                        column.add("Import time, against a tenth", cost.seconds / small.seconds, "×", at_most=12)
                        column.add("Import memory, against a tenth", cost.megabytes / small.megabytes, "×", at_most=1.5)
                    _commands(column, site, files, later, targets)
                    _served(column, site, files, later)


def _first_start(report):
    with Site(first_start=True) as site:
        report.add("First start to first page, empty folder", milliseconds(site.serve) / 1000, "s", at_most=5)


def _commands(column, site, files, later, targets):
    site.run("import", files.collection, "--headlines", files.headlines)
    for command in ("train ranker", "evaluate", "train news"):
        column.add(f"`{command}`", measure(site, *command.split()).seconds, "s")
    column.add("Scoring every stored post", _seconds_to_score(site), "s", at_most=targets.get("score"))
    column.add(f"`score`, {LATER_POSTS:,} posts", measure(site, "score", later.posts).seconds, "s")
    for kind in ("posts", "judgments", "qrels", "svmlight", "run"):
        column.add(f"`export {kind}`", measure(site, "export", kind, "-o", os.devnull).seconds, "s")
    column.add("`backup`", measure(site, "backup", site.folder / "site.zip").seconds, "s")
    with Site(postgresql=bool(site.database)) as empty:
        cost = measure(empty, "restore", site.folder / "site.zip")
        column.add("`restore`", cost.seconds, "s", at_most=targets.get("restore"))


def _seconds_to_score(site):
    """By `serve` and its workers, which also do the other jobs that the import and the training left."""
    started = time.perf_counter()
    site.serve()
    wait_until_scored(site)
    seconds = time.perf_counter() - started
    site.stop()
    if site.database:  # as autovacuum would by now, which a test server may have switched off
        site.python("from twitrank.core.sql import execute; execute('VACUUM ANALYZE')")
    return seconds


def _served(column, site, files, later):
    query = int(site.python(OPEN_QUERY.format(candidates=5000)))
    server = site.serve()
    admin, reader = site.sign_in(), site.sign_in("reader", "reader")
    wait_until_idle(server)
    for route in NEWS_ROUTES:
        column.add(f"`{route}`, p95", _time_page(site, reader, route, 200), "ms", at_most=30)
    site.python("from ranking.news.models import NewsState; NewsState.revise()")
    column.add("`/news/` just after a story has changed", _time_page(site, reader, "/news/", 1), "ms")
    time_searches(column, site, reader, files.searches)
    _event_beat_and_account_pages(column, site, reader, files.searches)
    _other_pages(column, site, admin)
    column.add("Readers served", _readers_served(site, reader), "pages/s", at_least=300)
    _idle(column, server)

    editor = HttpEditor(site.url, site.sign_in("editor", "editor").cookies.get_dict(), query)
    for work, command in {"an import": ["import", later.posts], "training": ["train", "news"]}.items():
        column.add(f"Saving a grade during {work}, p95", _grade_during(site, editor, command), "ms", at_most=50)


def _time_page(site, session, address, times):
    def get():
        session.get(site.url + address).raise_for_status()

    return p95([milliseconds(get) for _ in range(times)])


def _event_beat_and_account_pages(column, site, reader, searches):
    """The month's top events, beats on all kinds of words, and the accounts with the most posts."""
    events = reader.get(f"{site.url}/api/events?span=month").json()["events"][:PAGES_OF_A_KIND]
    typed = [words for kind in searches.values() for words in kind]
    beats, accounts = json.loads(site.python(_BEATS_AND_ACCOUNTS.format(words=typed[::3], count=PAGES_OF_A_KIND)))
    pages = {
        "An event's page": [f"/news/events/{event['id']}/" for event in events],
        "A beat's page": [f"/beats/{beat}/" for beat in beats],
        "An account's page": [f"/accounts/{account}/" for account in accounts],
    }
    for name, addresses in pages.items():
        for visit in ("first visit", "again"):
            times = [_time_page(site, reader, address, 1) for address in addresses[: sized(None, 5)]]
            column.add(f"{name}, {visit}, p95", p95(times), "ms", at_most=50)


def _other_pages(column, site, admin):
    def get(address):
        return admin.get(site.url + address, stream=True)  # a download is left unread

    timed = {}
    for address, response in crawl(get, starts=("/", "/account/")):
        if "text/html" not in response.headers["Content-Type"]:
            response.close()
        elif not address.startswith("/search/"):
            path = kind_of(address)[0]
            timed[path] = max(timed.get(path, 0), _time_page(site, admin, address, sized(20, 3)))
    assert len(timed) > 25, "the crawl lost its way"
    slowest = sorted(timed, key=timed.get, reverse=True)
    print("Slowest pages:", *(f"{path} {timed[path]:.0f} ms;" for path in slowest[:8]), file=sys.stderr)
    column.add("The slowest of all other pages, p95", timed[slowest[0]], "ms", at_most=200)


def _readers_served(site, reader):
    """Signed-in readers alternate between the front page and the news page. They share the server's two cores."""
    headers, deadline = {"Cookie": f"sessionid={reader.cookies['sessionid']}"}, time.monotonic() + READING_SECONDS

    def read(_):
        connection, pages = HTTPConnection("127.0.0.1", site.port), 0
        while time.monotonic() < deadline:
            connection.request("GET", NEWS_ROUTES[pages % 2], headers=headers)
            response = connection.getresponse()
            assert response.read() and response.status == 200
            pages += 1
        return pages

    with ThreadPoolExecutor(READERS) as readers:
        return sum(readers.map(read, range(READERS))) / READING_SECONDS


def _idle(column, server, seconds=10):
    """After every page has been served, so all that is loaded on demand is counted."""
    wait_until_idle(server)

    def used():
        return sum(server.cpu_times()[:4])  # with any child that came and went

    before = used()
    time.sleep(seconds)
    column.add("Idle `serve`, processor", 100 * (used() - before) / seconds, "%", at_most=1)
    column.add("Idle `serve`, resident memory", server.memory_info().rss / 2**20, "MB", at_most=200)


def _grade_during(site, editor, command):
    work = threading.Thread(target=site.run, args=command)
    work.start()
    editor.milliseconds.clear()
    while work.is_alive():
        editor.grade(1)
        time.sleep(0.05)
    return p95(editor.milliseconds)
