"""The boosted ranker. It downloads MiniLM once, and each of its four sites computes the vectors of all its posts."""

from tests.benchmarks.harness import DATA as DATA
from tests.benchmarks.harness import QUICK
from tests.benchmarks.relevance import incidents_ndcg, mean_of, microblog_turn, site_without_starter, tested_years


def run(report):
    if not QUICK:
        report.add("Incidents nDCG@10, boosted", incidents_ndcg("boosted")["boosted"], at_least=0.66)
    turns = []
    for tested in tested_years():
        with site_without_starter() as site:
            turns.append(microblog_turn(site, tested, "boosted"))
    report.add("Microblog AP, boosted", mean_of(turns, "AP"), at_least=0.38)
    report.add("Microblog P@30, boosted", mean_of(turns, "P@30"), at_least=0.525)
    report.add("Microblog nDCG@10, boosted", mean_of(turns, "nDCG@10"))
