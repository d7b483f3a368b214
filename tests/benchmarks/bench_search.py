"""Search as a reader gets it, through /api/search, by the methods in ../shared/data/README.md."""

import csv
import shutil
from collections import defaultdict
from functools import partial
from statistics import median

from tests.benchmarks.harness import DATA, milliseconds, p95, score, sized
from tests.benchmarks.relevance import INCIDENTS, mean_of, site_without_starter, tested_years, years
from tests.benchmarks.search_clients import Meilisearch, Reader
from tests.benchmarks.typed_searches import TARGETS, quality, rows_of, typed_searches
from tests.site import Site

OURS = "TwitRank"
DEPTH = 30  # results, so that ten remain once ungraded posts are skipped
POSTS = [INCIDENTS / "posts.csv.gz", DATA / "news" / "en" / "history.csv.gz"]
COUNT_WORDS = """
from twitrank.core.progress import Progress
from twitrank.jobs.queue import RunAgain
from twitrank.posts.vocabulary import take_a_turn
while True:
    try:
        take_a_turn(Progress())
        break
    except RunAgain:
        pass
"""


def time_searches(report, site, session, searches):
    """For the benchmark of scale: `site` is serving a synthetic site, whose `searches` these are."""

    def get(route, words, **filters):
        session.get(site.url + route, params={"q": words, **filters}).raise_for_status()

    def timed(route, kinds, **filters):
        typed = [words for kind in kinds for words in searches[kind]]
        return p95([milliseconds(partial(get, route, words, **filters)) for _ in range(5) for words in typed])

    groups = {"rare words": ["rare"], "very common words": ["common", "one character"], "all kinds": list(searches)}
    for name, kinds in groups.items():
        report.add(f"Ranked search, {name}, p95", timed("/search/", kinds), "ms", at_most=100)
    filtered = timed("/search/", ["rare", "common"], platform="mastodon", within="month")
    report.add("Ranked search, filtered, p95", filtered, "ms", at_most=100)
    report.add("/api/search, all kinds, p95", timed("/api/search", searches), "ms", at_most=35)
    report.add("Search side by side, p95", timed("/search/", searches, order="both"), "ms", at_most=200)


def _searched_run(site, year):
    """A TREC run of the results as they are given, for the query's text as its assessor typed it."""
    reader, lines = Reader(site), []
    for query in rows_of(year / "queries.csv"):
        results = reader.get("/api/search", q=query["query"], until=query["query_time"], limit=30, similar=1)["results"]
        lines += [f"{query['query_id']} Q0 {hit['id']} {hit['rank']} {-hit['rank']} search\n" for hit in results]
    return "".join(lines)


def _microblog_turn(year):
    with site_without_starter() as site:
        site.run("import", *(other for other in years() if other != year))
        site.run("train", "ranker")
        site.run("import", year / "posts.csv.gz")
        site.serve("--web-only", "--processes", 1)
        return score(site, "relevance", year / "qrels.txt", _searched_run(site, year))


def _without_fold(held_out, folder):
    """The incidents' other queries and grades."""
    folder.mkdir()
    for name in ("queries.csv", "judgments.csv"):
        rows = rows_of(INCIDENTS / name)
        with (folder / name).open("w", newline="", encoding="utf-8") as out:
            writer = csv.DictWriter(out, rows[0])
            writer.writeheader()
            writer.writerows(row for row in rows if row["query_id"] not in held_out)
    return folder


def _unseen_events(stocked):
    """Each event is searched for on a copy of the site, whose ranker learned from the other folds."""
    folds, answers = defaultdict(set), {}
    for row in rows_of(INCIDENTS.parent / "incident-folds.csv"):
        if row["split"] == "0":
            folds[row["fold"]].add(row["query_id"])
    for held_out in list(folds.values())[: sized(None, 1)]:
        with site_without_starter() as site:
            shutil.copytree(stocked.folder / "home", site.folder / "home", dirs_exist_ok=True)
            site.run("import", _without_fold(held_out, site.folder / "grades"))
            site.run("train", "ranker")
            site.serve("--web-only", "--processes", 1)
            reader = Reader(site)
            answers |= {
                search: reader.search(search.words, DEPTH) for search in typed_searches() if search.event in held_out
            }
    return answers


def _times(report, site):
    """Every search is a different one, and is sent once."""
    site.python(COUNT_WORDS)
    site.serve("--web-only", "--processes", 1)
    reader, typed = Reader(site), list(dict.fromkeys(search.words for search in typed_searches()))
    first, *times = [milliseconds(partial(reader.search, words)) for words in typed]
    report.add("A process's first search", first, "ms", at_most=200, column=OURS)
    report.add("Search, median", median(times), "ms", at_most=12, column=OURS)
    report.add("Search, p95", p95(times), "ms", column=OURS)
    starts = {words[:length] for words in typed for length in range(2, 13)}
    times = [milliseconds(partial(reader.get, "/api/complete", q=start)) for start in sorted(starts)]
    report.add("Completion, p95", p95(times), "ms", at_most=10, column=OURS)


def _peer(report):
    with Meilisearch(POSTS) as peer:
        typed = dict.fromkeys(search.words for search in typed_searches())
        times = [milliseconds(partial(peer.search, words)) for words in typed]
        report.add("Search, median", median(times), "ms", column=peer.name)
        report.add("Search, p95", p95(times), "ms", column=peer.name)
        for name, value in quality({search: peer.search(search.words, DEPTH) for search in typed_searches()}).items():
            report.add(name, value, column=peer.name)


def run(report):
    with Site() as site:
        site.run("import", *POSTS)
        for name, value in quality(_unseen_events(site)).items():
            report.add(name, value, at_least=TARGETS.get(name), column=OURS)
        _times(report, site)
    if shutil.which("meilisearch"):
        _peer(report)
    turns = list(map(_microblog_turn, tested_years()))
    report.add("Microblog P@30, with `similar=1`", mean_of(turns, "P@30"), at_least=0.52, column=OURS)
    report.add("Microblog nDCG@10, with `similar=1`", mean_of(turns, "nDCG@10"), column=OURS)
