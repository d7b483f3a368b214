"""Import: speed on real English and Chinese text, growth with size, and what an editor feels meanwhile."""

import csv
import gzip
import time
import uuid
from itertools import cycle, islice

from tests.benchmarks.harness import DATA, measure, milliseconds, p95
from tests.benchmarks.synthetic import write_site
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


def time_real_text(report):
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


def time_growth(report):
    costs = []
    for size in (ROWS, 10 * ROWS):
        with Site() as site:
            costs.append(measure(site, "import", write_site(site.folder / "data", size).posts))
    report.add("Import of 1,000,000 posts", costs[1].seconds, "s")
    report.add("Import time, 1,000,000 posts against 100,000", costs[1].seconds / costs[0].seconds, "×", at_most=12)
    report.add(
        "Import memory, 1,000,000 posts against 100,000", costs[1].megabytes / costs[0].megabytes, "×", at_most=1.5
    )


def time_grading(report, postgresql=False):
    """An editor grades through the real server, ten times a second, while another process imports."""
    with Site(postgresql=postgresql) as site:
        small, large = write_site(site.folder / "small", 5_000), write_site(site.folder / "large", 2 * ROWS, seed=1)
        site.run("import", small.collection)
        pending = site.python(
            "from judging.queries.models import Candidate\n"
            "for row in Candidate.objects.filter(needed__gt=0).values_list('query', 'pk'): print(*row)"
        )
        site.serve()
        editor, waits = site.sign_in("editor_a", "editor"), []

        def grade(query, candidate):
            answer = {"token": uuid.uuid4().hex, "candidate": int(candidate), "grade": 2}
            reply = editor.post(
                f"{site.url}/judge/{query}/sync/", json={"page": "bench", "answers": [answer], "want": 1}
            )
            assert reply.json()["saved"] == [answer["token"]]

        candidates = cycle(line.split() for line in pending.splitlines())
        grade(*next(candidates))
        importing = site.start("import", large.posts)
        while importing.poll() is None:
            waits.append(milliseconds(lambda: grade(*next(candidates))))
            time.sleep(0.1)
        assert importing.returncode == 0, site.log
    database = "PostgreSQL" if postgresql else "SQLite"
    report.add(f"Saving a grade during an import, p95, {database}", p95(waits), "ms", at_most=50)


def run(report):
    time_real_text(report)
    time_growth(report)
    time_grading(report)
