"""Following 50 events on Bluesky's stream, against a stand-in on loopback."""

import random
import time

from tests.benchmarks.harness import p95, sized
from tests.fake_platforms.bluesky import FakeBluesky
from tests.site import Site, wait_for

EVENTS = 50
CHATTER = sized(50_000, 10_000)
FOLLOW = f"""
from judging.queries.models import Query
from judging.sources.follows import follow_query
for number in range({EVENTS}):
    follow_query(Query.objects.create(words=f"district{{number}} fire"), "bluesky")
"""


def run(report):
    with FakeBluesky().running() as bluesky:
        addresses = {"TWITRANK_BLUESKY_API_URL": bluesky.url, "TWITRANK_BLUESKY_STREAM_URL": bluesky.stream.url}
        with Site(TWITRANK_ALLOW_PRIVATE_ADDRESSES="1", **addresses) as site:
            site.python(FOLLOW)
            session = site.serve() and site.sign_in()
            wait_for(lambda: bluesky.stream.subscriptions, "the stream")
            witness, chance = bluesky.join("witness"), random.Random(0)

            def seconds_until_shown(count):
                started = time.perf_counter()
                bluesky.publish(witness, f"Fire number {count} in district0")
                shown = f", {count} added for grading"
                wait_for(lambda: shown in session.get(f"{site.url}/sources/queries/1/").text, "the post")
                return time.perf_counter() - started

            delays = [seconds_until_shown(count) for count in range(1, 21)]
            report.add("Stream: from posted to a query's candidate, p95", p95(delays), "s")

            words = [f"word{number}" for number in range(20_000)]
            texts = [" ".join(chance.choices(words, k=20)) for _ in range(CHATTER)]
            started = time.perf_counter()
            for text in texts:
                bluesky.publish(witness, text)
            seconds_until_shown(21)
            report.add(f"Stream: filtered for {EVENTS} events", CHATTER / (time.perf_counter() - started), "posts/s")
