"""The two ranking benchmarks, by the methods in ../shared/data/README.md, for any ranker."""

import csv
import shutil
from statistics import fmean

from tests.benchmarks.harness import DATA, score
from tests.site import Site

YEARS = [DATA / "relevance" / f"microblog-{year}" for year in (2011, 2012, 2013)]
INCIDENTS = DATA / "relevance" / "incidents"


def site_without_starter():
    """The shipped starter coefficients have seen every query here."""
    return Site(TWITRANK_STARTER="none")


def without_grades(collection, folder):
    """A copy of a collection whose candidates are all still to be judged."""
    folder.mkdir()
    for name in ("posts.csv.gz", "queries.csv"):
        shutil.copyfile(collection / name, folder / name)
    with (collection / "judgments.csv").open(newline="") as graded, (folder / "judgments.csv").open("w") as out:
        out.write("query_id,post_id,grade\n")
        out.writelines(f"{row['query_id']},{row['post_id']},\n" for row in csv.DictReader(graded))
    return folder


def microblog_turn(site, tested, method):
    """Import two years, train, import the third, and score its run."""
    site.run("import", *(year for year in YEARS if year != tested))
    site.run("train", "ranker", "--method", method)
    site.run("import", without_grades(tested, site.folder / tested.name))
    return score_run(site, tested)


def score_run(site, tested):
    return score(site, "relevance", tested / "qrels.txt", site.run("export", "run"))


def incidents_ndcg(method):
    """nDCG@10 of each order that `evaluate` compares, as the mean of the three six-fold splits."""
    with site_without_starter() as site:
        site.run("import", INCIDENTS)
        runs = site.folder / "runs"
        site.run("evaluate", "--method", method, "--folds", INCIDENTS.parent / "incident-folds.csv", "--runs", runs)
        return {
            name: fmean(
                score(site, "relevance", INCIDENTS / "qrels.txt", run.read_text())["nDCG@10"]
                for run in runs.glob(f"{name}*.run")
            )
            for name in ("newest", "published", method)
        }


def mean_of(turns, measure):
    return fmean(turn[measure] for turn in turns)
