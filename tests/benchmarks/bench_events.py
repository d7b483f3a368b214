"""Events and priority on the week of incidents, with no training: as `score` prints them, and as a site stores them."""

import csv
import io
import time

from tests.benchmarks.harness import DATA, score, sized, wait_until_scored
from tests.site import Site, wait_for

WEEK, TRUTH = DATA / "events" / "week.csv.gz", DATA / "events" / "week-truth.csv"
POSTS_AT_A_TIME = sized(25, 250)
FULL_PAGE = 10

# These run inside the site.
STORE_IN_TURN = """
from pathlib import Path
from ranking.news.pipeline.steps import catch_up
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.posts.formats import read_posts
from twitrank.posts.store import store
for records in chunks(sorted(read_posts(Path({path!r})), key=lambda record: record.created_at), {size}):
    store(records)
    catch_up(Progress())
"""
PRINT_EVENTS = """
from ranking.news.models import Report
print("id,story")
for row in Report.objects.values_list("post__source_id", "story__event"):
    print(*row, sep=",")
"""


def run(report):
    with Site() as site:
        figures = score(site, "week", TRUTH, site.run("score", WEEK))
        report.add("Week: events by `score`, B-cubed F1", figures["events F1"], at_least=0.90)
        report.add("Week: priority, Spearman within an event", figures["priority"], at_least=0.30)
        site.python(STORE_IN_TURN.format(path=str(WEEK), size=POSTS_AT_A_TIME))
        report.add(f"Week: events stored, {POSTS_AT_A_TIME} posts at a time", stored_f1(site), at_least=0.90)
    with Site() as site:
        report.add("Empty site to a full page, with all of the week scored", seconds_to_fill(site), "s", at_most=20)
        report.add("Week: events stored, imported whole", stored_f1(site), at_least=0.90)


def seconds_to_fill(site):
    site.serve()
    session = site.sign_in("reader", "reader")
    started = time.perf_counter()
    site.run("import", WEEK)

    def is_full():
        page = session.get(f"{site.url}/api/events", params={"span": "week", "until": "2024-03-10"}).json()
        return len(page["events"]) >= FULL_PAGE

    wait_for(is_full, "a full page")
    wait_until_scored(site)
    return time.perf_counter() - started


def stored_f1(site):
    """On the reports that the site shows: those that it does not call news are in no stored event."""
    stored = site.python(PRINT_EVENTS)
    with TRUTH.open(encoding="utf-8") as file:
        event_of = {row["id"]: row["event"] for row in csv.DictReader(file) if row["news"] == "1"}
    shown = [row["id"] for row in csv.DictReader(io.StringIO(stored)) if row["id"] in event_of]
    truth = site.folder / "truth.csv"
    truth.write_text("id,story\n" + "".join(f"{post},{event_of[post]}\n" for post in shown), encoding="utf-8")
    return score(site, "stories", truth, stored)["F1"]
