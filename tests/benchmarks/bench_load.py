"""One `twitrank serve` with 100,000 candidates in a query, while everybody works at once."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from urllib.parse import urlencode

import psutil

from tests.benchmarks.bench_desk import CANDIDATES, QUERY, add_candidates
from tests.benchmarks.harness import p95, sized, wait_until_idle
from tests.desk.editors import HttpEditor
from tests.site import SCORE_POSTS, Site
from tests.stalled_clients import stalled_clients

SEARCHERS, PAUSED_DOWNLOADS, HALF_REQUESTS = 8, 25, 25


def run(report):
    with Site() as site:
        _, searches = add_candidates(site)
        site.python(SCORE_POSTS)
        measure_load(report, site, [words for kind in searches.values() for words in kind])


def measure_load(report, site, searches):
    server = site.serve()
    wait_until_idle(server)  # from the jobs that the import left
    admin = site.sign_in()
    editor = HttpEditor(site.url, site.sign_in("editor", "editor").cookies.get_dict(), QUERY)
    with watching_memory(server) as megabytes:
        grade_steadily(editor, sized(400, 120))
    report.add(f"All processes while grading {CANDIDATES:,} candidates, peak", max(megabytes), "MB", at_most=500)

    editor.milliseconds.clear()
    with stalled_clients(site, admin, PAUSED_DOWNLOADS, HALF_REQUESTS), searching(site, admin, searches) as answered:
        started = time.perf_counter()
        grade_steadily(editor, sized(200, 50))
        rate = len(answered) / (time.perf_counter() - started)
    report.add("A grade beside 8 searchers and 50 stalled clients, p95", p95(editor.milliseconds), "ms", at_most=50)
    report.add("Searches answered meanwhile", rate, "a second")


def grade_steadily(editor, grades):
    for _ in range(grades):
        editor.grade(1)
        time.sleep(0.1)


@contextmanager
def repeating(action, threads=1):
    """Calls `action(stop)` in that many threads, until the block ends."""
    stop = threading.Event()
    with ThreadPoolExecutor(threads) as pool:
        running = [pool.submit(action, stop) for _ in range(threads)]
        try:
            yield
        finally:
            stop.set()
        for each in running:
            each.result()


@contextmanager
def watching_memory(server):
    megabytes = []

    def watch(stop):
        while not stop.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                megabytes.append(sum(each.memory_info().rss for each in (server, *server.children())) / 2**20)

    with repeating(watch):
        yield megabytes


@contextmanager
def searching(site, session, searches):
    answered, turns = [], cycle(searches)

    def search(stop):
        connection = HTTPConnection("127.0.0.1", site.port)
        while not stop.is_set():
            address = f"/search/?{urlencode({'q': next(turns)})}"
            connection.request("GET", address, headers={"Cookie": f"sessionid={session.cookies['sessionid']}"})
            response = connection.getresponse()
            assert response.read() and response.status == 200
            answered.append(address)

    with repeating(search, SEARCHERS):
        yield answered
