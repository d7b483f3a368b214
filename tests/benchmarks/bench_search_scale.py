"""Search alone on a made-up site of a million posts, on both databases: quicker than `scale`, which has all pages."""

import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.bench_scale import DATABASES, SIZES
from tests.benchmarks.harness import milliseconds, p95
from tests.benchmarks.search_clients import Reader
from tests.benchmarks.synthetic import write_site
from tests.site import Site

ROUNDS = 3  # no result is kept between requests


def run(report):
    with tempfile.TemporaryDirectory() as folder:
        files = write_site(Path(folder), SIZES[-1])
        typed = [words for kind in files.searches.values() for words in kind]
        for database in DATABASES:
            with Site(postgresql=database == "PostgreSQL") as site:
                site.run("import", files.posts)
                site.serve("--web-only", "--processes", 1)
                reader, column = Reader(site), f"{SIZES[-1]:,}, {database}"
                first, *times = [milliseconds(partial(reader.search, words)) for words in typed * ROUNDS]
                report.add("A process's first search, at scale", first, "ms", at_most=200, column=column)
                report.add("Search at scale, p95", p95(times), "ms", at_most=35, column=column)
