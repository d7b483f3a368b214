"""Search as a reader gets it, with no candidate list, against the ranker's own figure on TREC Microblog."""

import csv
from functools import partial
from statistics import fmean

from tests.benchmarks.harness import DATA, milliseconds, p95, score
from tests.site import Site

YEARS = [DATA / "relevance" / f"microblog-{year}" for year in (2011, 2012, 2013)]


def time_searches(report, site, session, searches):
    """For the benchmark of scale: `site` is serving a synthetic site, whose `searches` these are."""

    def get(route, words, **filters):
        session.get(site.url + route, params={"q": words, **filters}).raise_for_status()

    def timed(route, kinds, **filters):
        typed = [words for kind in kinds for words in searches[kind]]
        return p95([milliseconds(partial(get, route, words, **filters)) for _ in range(5) for words in typed])

    for words in searches["common"] * 2:  # each server process draws its sample of word frequencies once
        get("/search/", words)
    groups = {"rare words": ["rare"], "very common words": ["common", "one character"], "all kinds": list(searches)}
    for name, kinds in groups.items():
        report.add(f"Ranked search, {name}, p95", timed("/search/", kinds), "ms", at_most=100)
    filtered = timed("/search/", ["rare", "common"], platform="mastodon", within="month")
    report.add("Ranked search, filtered, p95", filtered, "ms", at_most=100)
    report.add("/api/search, all kinds, p95", timed("/api/search", searches), "ms", at_most=100)
    report.add("Search side by side, p95", timed("/search/", searches, order="both"), "ms", at_most=200)


def _searched_run(site, year):
    """A TREC run of the results as they are given: copies folded, and the query's text as its assessor typed it."""
    session, lines = site.sign_in("reader", "reader"), []
    with (year / "queries.csv").open(encoding="utf-8") as queries:
        for query in csv.DictReader(queries):
            asked = {"q": query["query"], "until": query["query_time"], "limit": 30}
            results = session.get(f"{site.url}/api/search", params=asked).json()["results"]
            lines += [f"{query['query_id']} Q0 {hit['id']} {hit['rank']} {-hit['rank']} search\n" for hit in results]
    return "".join(lines)


def _turn(year):
    # The starter coefficients have seen these queries. The year's grades come in only after the search.
    with Site(TWITRANK_STARTER="none") as site:
        site.run("import", *(other for other in YEARS if other != year))
        site.run("train", "ranker")
        site.run("import", year / "posts.csv.gz")
        site.serve("--processes", 1)
        searched = _searched_run(site, year)
        site.stop()
        site.run("import", year)
        runs = searched, site.run("export", "run")
        return [score(site, "relevance", year / "qrels.txt", run)["P@30"] for run in runs]


def run(report):
    searched, listed = map(fmean, zip(*map(_turn, YEARS), strict=True))
    report.add("microblog P@30 through /api/search, no candidate list", searched, at_least=round(listed - 0.02, 3))
