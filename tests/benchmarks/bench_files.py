"""Import speed on real English and Chinese text, start-up included."""

import csv
import gzip
from itertools import cycle, islice

from tests.benchmarks.harness import DATA, measure
from tests.site import Site

ROWS = 100_000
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


def run(report):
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
            report.add(f"Import, {language}, 100,000 rows", stored / cost.seconds, "posts/s", at_least=target)
