"""Stories, the speed of scoring, and the delay from stored to on the page.

Speeds are posts a second of processor time, which is what one core would give.
"""

import csv
import gzip
import os
import subprocess
import time

from tests.benchmarks.harness import DATA, score, sized
from tests.site import Site, wait_for

LIVE_POSTS = sized(30, 5)
SPEEDS = [("en", "English", 3000), ("zh", "Chinese", 2000)]

# These two run inside the site.
SCORE_STORED = """
import time
from ranking.news.pipeline.steps import catch_up, step
from twitrank.core.progress import Progress
step()  # loads the model
started = time.process_time()
print(catch_up(Progress()) / (time.process_time() - started))
"""
STORE_LINES = """
import sys
from django.utils import timezone
from twitrank.platforms.records import PostRecord
from twitrank.posts.store import store
for number, line in enumerate(sys.stdin):
    now = timezone.now()
    store(PostRecord(id=f"live{number}-{n}", platform="x", created_at=now, text=text, author=f"live{number}-{n}")
          for n, text in enumerate(line.strip().split("\\t")))
    print("stored", flush=True)
"""


def run(report):
    for language, name, target in sized(SPEEDS, SPEEDS[:1]):
        folder = DATA / "news" / language
        with Site() as site:
            site.run("import", folder / "history.csv.gz")
            site.run("import", "--headlines", folder / "headlines.txt")
            site.run("train", "news", *(["--expert", "nytimes.com"] if language == "en" else []))
            if language == "en":
                scored = site.run("score", DATA / "stories" / "posts.csv")
                figures = score(site, "stories", DATA / "stories" / "truth.csv", scored)
                report.add("Stories, B-cubed F1", figures["F1"], at_least=0.75)

            started = children_cpu_seconds()
            rows = site.run("score", folder / sized("history.csv.gz", "sort.csv.gz")).count("\n") - 1
            speed = rows / (children_cpu_seconds() - started)
            report.add(f"Detect, sort and group {name}: `score`, start-up included", speed, "posts/s", at_least=target)
            speed = float(site.python(SCORE_STORED))
            report.add(f"Detect, sort and group {name}: stored posts, saved", speed, "posts/s", at_least=target)
            if language == "en":
                site.serve()
                delays = live_delays(site, folder / "sort.csv.gz")
                report.add("From stored to on the page, slowest while posts flow", max(delays), "s", at_most=2)


def children_cpu_seconds():
    return os.times().children_user + os.times().children_system


def live_delays(site, path):
    """Seconds until a news post shows, for a flow of bursts that each hold one, among twenty other posts."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        texts = [" ".join(row["text"].split()) for row in csv.DictReader(file)]
    session = site.sign_in("reader", "reader")
    line = site.command_line("shell", "--no-imports", "--command", STORE_LINES)
    delays = []
    with subprocess.Popen(
        line, env=site.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as writer:
        for number in range(LIVE_POSTS + 1):
            news = "At least 12 killed as earthquake hits northern Chile, officials say"
            print(*texts[20 * number : 20 * number + 20], news, sep="\t", file=writer.stdin, flush=True)
            writer.stdout.readline()
            stored = time.perf_counter()
            # Every copy joins one story, so the count of its posts tells when this one has arrived.
            wait_for(lambda count=number + 1: quake_posts(site, session) >= count, "the post to show", 60)
            delays.append(time.perf_counter() - stored)
            time.sleep(0.3)
    return delays[1:]  # the first post starts a worker and loads the model


def quake_posts(site, session):
    stories = session.get(f"{site.url}/api/news?span=hour").json()["stories"]
    return sum(story["posts"] for story in stories if "northern Chile" in story["headline"])
