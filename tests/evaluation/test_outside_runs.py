import csv
import json
import random

import pytest

from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from tests.factories import make_post
from tests.relevance.events import give_grades, stored_event
from twitrank.core.errors import UserError


@pytest.fixture
def events(db):
    """Each has four candidates without a grade."""
    queries = [stored_event(number, 20, graded=False) for number in range(4)]
    for query in queries:
        give_grades(query, dict(sorted(query.truth.items())[:16]))
    return queries


def write_run(path, queries, seed=0, name=lambda query: query.code):
    """With tied scores, posts that are no candidates, and some candidates missing."""
    draw, lines = random.Random(seed), []
    for query in queries:
        posts = [*draw.sample(sorted(query.candidates.values_list("post__source_id", flat=True)), 14), "9", "unknown"]
        lines += [f"{name(query)} Q0 {post} 0 {draw.randrange(4) / 2} tag\n" for post in posts]
    path.write_text("".join(draw.sample(lines, len(lines))))
    return path


def systems(twitrank, *arguments):
    report = json.loads(twitrank("evaluate", "--json", *arguments)[0])
    return {system["label"]: system for system in report["systems"]}, " ".join(report["notes"])


@pytest.mark.parametrize("ungraded", ["skip", "zero"])
def test_ir_measures_agrees_on_runs_with_ties_unjudged_posts_and_missing_queries(twitrank, events, tmp_path, ungraded):
    oracle = pytest.importorskip("ir_measures")
    paths = [write_run(tmp_path / f"mine{seed}.run", events[seed % 3 :], seed) for seed in range(6)]
    found, notes = systems(twitrank, *paths, "--ungraded", ungraded)
    qrels, skip = list(oracle.read_trec_qrels(twitrank("export", "qrels")[0])), ungraded == "skip"
    measures = {
        "ndcg10": oracle.nDCG(judged_only=skip) @ 10,
        "ap": oracle.AP(rel=2, judged_only=skip),
        "p10": oracle.P(rel=2, judged_only=skip) @ 10,
        "p30": oracle.P(rel=2, judged_only=skip) @ 30,
    }
    for path in paths:
        ours, run = found[path.stem], list(oracle.read_trec_run(str(path)))
        theirs = oracle.calc_aggregate([*measures.values(), oracle.Judged @ 1000], qrels, run)
        for key, measure in measures.items():
            assert ours["measures"][key]["mean"] == pytest.approx(theirs[measure])
        assert ours["judged"] * ours["queries"] / 4 == pytest.approx(theirs[oracle.Judged @ 1000])
    assert "“mine2” lacks 2 of the 4 queries" in notes


def test_the_share_judged_is_of_the_top_ten_and_of_the_whole_run(twitrank, events, tmp_path):
    graded = events[0].candidates.exclude(grade=None).values_list("post__source_id", flat=True)
    posts = [*graded[:3], *(f"other{n}" for n in range(16)), graded[3], graded[0]]
    (tmp_path / "mine.txt").write_text("".join(f"event-0\t{post}\t{n}\n" for n, post in enumerate(posts, 1)))
    found, notes = systems(twitrank, tmp_path / "mine.txt")
    assert (found["mine"]["judged10"], found["mine"]["judged"], found["mine"]["queries"]) == (0.3, 0.2, 1)
    assert "lines left out: 1." in notes


def test_p_values_are_corrected_for_the_runs_that_are_tested_together(twitrank, events, tmp_path):
    (runs := tmp_path / "runs").mkdir()
    for seed in range(3):
        write_run(runs / f"mine{seed}.run", events, seed)
    found, _ = systems(twitrank, runs, "--against", "mine1", "--report", tmp_path / "report")
    with (tmp_path / "report/measures.csv").open(encoding="utf-8-sig") as file:
        tested = {row["Ranker"]: row for row in csv.DictReader(file) if row["nDCG@10 p"]}
    assert found.keys() - tested.keys() == {"mine1", "Ideal"}
    lowest = min(tested.values(), key=lambda row: float(row["nDCG@10 p"]))
    figure = found[lowest["Ranker"]]["measures"]["ndcg10"]
    assert figure["holm_run2"] == pytest.approx(7 * figure["p_run2"])
    assert float(lowest["nDCG@10 p (Holm)"]) == pytest.approx(figure["holm_run2"], rel=1e-5)
    assert {"measures.tex", "ap-by-query.csv", "against-run3.svg"} <= {each.name for each in tmp_path.glob("report/*")}


def test_topics_and_weibo_posts_are_found_in_their_other_spellings(twitrank, events, tmp_path):
    for number, query in enumerate(events, 1):
        Query.objects.filter(pk=query.pk).update(code=str(number))
    post = make_post("江城 flood", platform="weibo", id="z8ElgBLeQ")
    add_candidates(events[0], [post.pk])
    give_grades(events[0], {events[0].candidates.get(post=post).pk: 3})
    (tmp_path / "a.run").write_text("MB001 Q0 z8ElgBLeQ 1 1 t\n99 Q0 1 1 1 other\n")
    (tmp_path / "a.txt").write_text(f"001 Q0 {post.source_id} 1 1 t\n")
    found, notes = systems(twitrank, tmp_path / "a.run", tmp_path / "a.txt")
    assert found["a"]["measures"]["p10"]["mean"] == found["a (2)"]["measures"]["p10"]["mean"] == 0.1 / 4
    assert "passed over: 1 of the queries of “a”" in notes


def test_a_run_for_other_queries_and_an_unknown_baseline_are_refused(twitrank, events, tmp_path):
    run = write_run(tmp_path / "mine.run", events, name=lambda query: f"topic{query.pk}")
    with pytest.raises(UserError, match=r"“mine” has none of the project’s graded queries.*'event-0'"):
        twitrank("evaluate", run)
    with pytest.raises(UserError, match="no ranker or run “best”"):
        twitrank("evaluate", "--against", "best")
