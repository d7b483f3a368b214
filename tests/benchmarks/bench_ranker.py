"""The published and logistic rankers, the desk's smart order, and the time that training takes."""

import json
from statistics import fmean

from tests.benchmarks.harness import DATA as DATA
from tests.benchmarks.harness import measure
from tests.benchmarks.relevance import (
    incidents_ndcg,
    mean_of,
    microblog_turn,
    score_run,
    site_without_starter,
    tested_years,
    years,
)

ROLL_BACK = "from ranking.registry.versions import make_live, previous_live; make_live(previous_live('ranker'))"


def run(report):
    published, logistic, grades_needed = [], [], []
    for tested in tested_years():
        with site_without_starter() as site:
            logistic.append(microblog_turn(site, tested, "logistic"))
            # The tested year is stored by now, but without grades, so training still learns only from the others.
            site.run("train", "ranker", "--method", "published")
            published.append(score_run(site, tested))
            site.python(ROLL_BACK)
            grades_needed += replay(site, tested)
            if tested == years()[-1]:
                site.run("import", tested)
                training = measure(site, "train", "ranker")
    report.add("Microblog AP, published ranker", mean_of(published, "AP"), at_least=0.23)
    report.add("Microblog AP, logistic", mean_of(logistic, "AP"), at_least=0.335)
    report.add("Microblog P@30, logistic", mean_of(logistic, "P@30"), at_least=0.475)
    report.add("Microblog nDCG@10, logistic", mean_of(logistic, "nDCG@10"))

    incidents = incidents_ndcg("logistic")
    report.add("Incidents nDCG@10, newest first", incidents["newest"])
    report.add("Incidents nDCG@10, published ranker", incidents["published"], at_least=0.45)
    report.add("Incidents nDCG@10, logistic", incidents["logistic"], at_least=0.64)

    name = f"Grades to find 80% of the relevant posts, mean of {len(grades_needed)} queries"
    report.add(name, fmean(grades_needed), at_most=130)
    report.add("`train ranker` on all three years, with its report", training.seconds, "s", at_most=60)
    report.add("`train ranker` on all three years, peak memory", training.megabytes, "MB")


def replay(site, tested):
    return json.loads(site.python(f"from tests.benchmarks.replay import main; main({str(tested / 'judgments.csv')!r})"))
