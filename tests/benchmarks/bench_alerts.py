"""Alerts on the week of incidents, replayed in time order with no training, and one default beat for each place."""

import csv
import json
import statistics
import subprocess
import time
from datetime import datetime, timedelta

from tests.benchmarks.bench_events import TRUTH, WEEK
from tests.benchmarks.bench_stories import STORE_LINES
from tests.benchmarks.harness import DATA, p95, sized
from tests.inbox.servers import running_webhook
from tests.site import Site, wait_for

POSTS = sized(None, 1200)  # the week's first
DELIVERIES = sized(20, 5)
BEATS = 1000
HAPPENINGS = ["explosion at a factory", "earthquake", "train crash", "mass shooting", "flash flood"]
TOWNS = "Lisbon Nairobi Osaka Lima Oslo Perth Quito Hanoi Accra Krakow Cairo Dublin Bogota Tunis Seville".split()  # noqa: SIM905
TOWNS += "Mumbai Toronto Geneva Naples Auckland Jakarta".split()  # noqa: SIM905


def run(report):
    with TRUTH.open(encoding="utf-8") as file:
        truth = {row["id"]: row for row in csv.DictReader(file)}
    with (DATA / "relevance" / "incidents" / "queries.csv").open(encoding="utf-8") as file:
        places = {row["query_id"]: row["place"] for row in csv.DictReader(file)}
    events = sorted({row["event"] for row in truth.values()} - {""})
    with Site() as site:
        for event in events:
            site.run("beat", "add", event, "--place", places[event])
        replayed = in_site(site, f"replay({str(WEEK)!r}, {POSTS})")
    judge(report, events, truth, replayed)

    seconds = []
    for beats in (0, BEATS):
        with Site() as site:
            seconds.append(in_site(site, f"seconds_to_score({str(WEEK)!r}, {POSTS}, beats={beats})"))
    report.add(f"Scoring and alerting with {BEATS:,} beats, speed against none", seconds[0] / seconds[1], at_least=0.8)
    report.add("From stored to delivered on loopback, p95", p95(delivery_delays()), "s", at_most=3)


def in_site(site, call):
    return json.loads(site.python(f"import json, tests.benchmarks.alert_replay as it; print(json.dumps(it.{call}))"))


def judge(report, events, truth, replayed):
    """An event counts as alerted when its own beat quotes one of its posts."""
    posts = [(truth[post], datetime.fromisoformat(at)) for post, at in replayed["posts"]]
    alerts = [(beat, truth[post], datetime.fromisoformat(at)) for beat, post, at in replayed["alerts"]]
    waits, counts = [], []
    for event in events:
        reports = [at for row, at in posts if row["event"] == event and row["news"] == "1"]
        if own := [at for beat, row, at in alerts if beat == event == row["event"]]:
            waits.append(sum(at <= own[0] for at in reports))
            counts.append(sum(beat == event and own[0] <= at < own[0] + timedelta(days=1) for beat, _, at in alerts))
    report.add("Events alerted", len(waits), f"of {len(events)}", at_least=len(events))
    report.add("Reports stored when the first alert goes, median", statistics.median(waits), at_most=5)
    report.add("The same, most", max(waits))
    report.add("A beat's alerts in the 24 hours from its first, median", statistics.median(counts), at_most=6)
    talk = sum(row["news"] == "0" for _, row, _ in alerts)
    report.add(f"Alerts whose post is labelled as talk, of {len(alerts)}", 100 * talk / len(alerts), "%", at_most=5)


def delivery_delays():
    """Through `twitrank serve`, to a webhook. Three accounts report each happening."""
    with Site(TWITRANK_ALLOW_PRIVATE_ADDRESSES="1") as site, running_webhook() as webhook:
        site.run("beat", "add", "Everything", "--notify", webhook.url)
        site.python("from ranking.beats.models import Beat; Beat.objects.update(hourly_cap=1000)")
        site.serve()
        line, delays = site.command_line("shell", "--no-imports", "--command", STORE_LINES), []
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(line, env=site.environment, **pipes) as writer:
            for number, town in enumerate(TOWNS[: DELIVERIES + 1]):
                what = HAPPENINGS[number % len(HAPPENINGS)]
                texts = [
                    f"At least 12 killed in {town} {what}, officials say",
                    f"{town} police confirm {what}",
                ]
                print(*texts, f"Rescue under way after {what} in {town}", sep="\t", file=writer.stdin, flush=True)
                writer.stdout.readline()
                stored = time.time()
                call = wait_for(lambda town=town: [c for c in webhook.calls if town.encode() in c.body], town, 60)[0]
                delays.append(call.at - stored)
                time.sleep(0.3)
    return delays[1:]  # the first post starts a worker and loads the model
