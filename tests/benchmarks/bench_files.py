"""Import speed on real English and Chinese text, into an empty site. The command's start-up is included."""

import csv
import gzip
from itertools import cycle, islice

from tests.benchmarks.harness import DATA, measure, sized
from tests.site import Site
from twitrank.platforms.x.ids import time_of_id

ROWS = sized(100_000, 20_000)
SOURCES = {
    "English": (["relevance/incidents/posts.csv.gz", "news/en/history.csv.gz"], "hurricane", 16_000),
    "Chinese": (["news/zh/history.csv.gz"], "地震", 8_000),
}


def write_real_posts(path, sources):
    """ROWS posts of real text. Where the sources have too few, they come round again under new ids."""
    rows = []
    for source in sources:
        with gzip.open(DATA / source, "rt", encoding="utf-8", newline="") as file:
            header, *body = csv.reader(file)
        rows += body
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for number, (post_id, *rest) in enumerate(islice(cycle(rows), ROWS)):
            turn = number // len(rows)
            writer.writerow([f"{post_id}-{turn}" if turn else post_id, *rest])


def write_as_a_tool(source, path):
    """The same posts under a crawler's names, with bare times and each post's own address."""
    names = {"text": "content", "author": "username", "followers": "user_followers", "reposts": "retweet_count"}
    with source.open(encoding="utf-8", newline="") as rows, path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["tweet_id", "url", "date", *names.values()])
        for number, row in enumerate(csv.DictReader(rows)):
            post_id = 1_763_901_234_567_891_231 + number * 10**10
            address = f"https://x.com/i/status/{post_id}"
            writer.writerow([post_id, address, f"{time_of_id(str(post_id)):%F %T}", *map(row.get, names)])


def run(report):
    with Site() as site:
        write_real_posts(site.folder / "own.csv", SOURCES["English"][0])
        write_as_a_tool(site.folder / "own.csv", site.folder / "posts.csv")
        cost = measure(site, "import", site.folder / "posts.csv")
        assert int(site.python("from twitrank.posts import models; print(models.Post.objects.count())")) > ROWS * 0.99
        report.add(f"Import, a crawler's columns, {ROWS:,} rows", ROWS / cost.seconds, "posts/s", at_least=16_000)
    for language, (sources, word, target) in SOURCES.items():
        with Site() as site:
            write_real_posts(site.folder / "posts.csv", sources)
            cost = measure(site, "import", site.folder / "posts.csv")
            found = site.python(
                "from twitrank.posts import index, models; from twitrank.text.tokens import query_terms\n"
                f"print(models.Post.objects.count(), len(index.find(query_terms({word!r}))))"
            )
            stored, hits = map(int, found.split())
            assert stored > ROWS * 0.99 and hits
            report.add(f"Import, {language}, {ROWS:,} rows", stored / cost.seconds, "posts/s", at_least=target)
