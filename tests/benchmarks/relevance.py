"""The two ranking benchmarks, by the methods in ../shared/data/README.md, for any ranker."""

import atexit
import csv
import gzip
import shutil
import tempfile
from functools import cache
from pathlib import Path
from statistics import fmean

from tests.benchmarks.harness import DATA, QUICK, score, sized
from tests.site import Site

INCIDENTS = DATA / "relevance" / "incidents"
_QUICK_QUERIES = 4  # of each year


@cache
def years():
    """The Microblog collections."""
    whole = [DATA / "relevance" / f"microblog-{year}" for year in (2011, 2012, 2013)]
    if not QUICK:
        return whole
    folder = Path(tempfile.mkdtemp(prefix="twitrank-years-"))
    atexit.register(shutil.rmtree, folder)
    return [_first_queries(year, folder / year.name) for year in whole]


def tested_years():
    return sized(years(), years()[-1:])


def _first_queries(collection, folder):
    def copy(name, column, wanted=None):
        """Returns the rows that it kept."""
        opener = gzip.open if name.endswith(".gz") else open
        with opener(collection / name, "rt", encoding="utf-8", newline="") as source:
            rows = list(csv.DictReader(source))
        rows = [row for row in rows if row[column] in wanted] if wanted else rows[:_QUICK_QUERIES]
        with opener(folder / name, "wt", encoding="utf-8", newline="") as out:
            writer = csv.DictWriter(out, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return rows

    folder.mkdir()
    queries = {row["query_id"] for row in copy("queries.csv", "query_id")}
    copy("posts.csv.gz", "id", {row["post_id"] for row in copy("judgments.csv", "query_id", queries)})
    qrels = (collection / "qrels.txt").read_text().splitlines(keepends=True)
    (folder / "qrels.txt").write_text("".join(line for line in qrels if line.split()[0] in queries))
    return folder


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
    site.run("import", *(year for year in years() if year != tested))
    site.run("train", "ranker", "--method", method, *sized([], ["--force"]))  # a few queries may fail the gate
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
