import io
import json

import pytest
from sklearn.datasets import load_svmlight_file

from judging.queries.candidates import add_candidates
from judging.queries.models import Candidate, Query
from ranking.registry.models import ModelVersion
from ranking.relevance.methods.signals.reasons import SIGNALS
from tests.factories import make_post, make_posts
from tests.relevance.events import give_grades, stored_event
from twitrank.core.errors import UserError


@pytest.fixture
def events(db):
    return [stored_event(number, 16) for number in range(4)]


def test_evaluate_prints_the_comparison_and_saves_no_model(twitrank, events):
    table = twitrank("evaluate", "--method", "published")[0]
    for expected in (
        "trained on the others",
        "DCG@10 (base 2)",
        "Newest first",
        "This model (published)",
        "Ideal",
        "Holm",
    ):
        assert expected in table
    assert not ModelVersion.objects.exists()


def test_evaluate_on_too_few_grades_prints_a_message_and_no_figure(twitrank):
    assert twitrank("evaluate")[0].startswith("There are too few grades")


def test_ir_measures_gets_the_reported_figures_from_the_saved_runs_and_qrels(twitrank, events, tmp_path):
    oracle = pytest.importorskip("ir_measures")
    report = json.loads(twitrank("evaluate", "--json", "--runs", tmp_path)[0])
    qrels = list(oracle.read_trec_qrels(twitrank("export", "qrels")[0]))
    for system in report["systems"]:
        run = oracle.read_trec_run(str(tmp_path / f"{system['key'].replace('model', 'logistic')}.run"))
        theirs = oracle.calc_aggregate([oracle.nDCG @ 10, oracle.P(rel=2) @ 10], qrels, run)
        assert theirs[oracle.nDCG @ 10] == pytest.approx(system["measures"]["ndcg10"]["mean"])
        assert theirs[oracle.P(rel=2) @ 10] == pytest.approx(system["measures"]["p10"]["mean"])


def test_given_folds_make_a_run_for_each_split(twitrank, events, tmp_path):
    rows = [f"{split};{(number >> split) % 2};event-{number}" for split in (0, 1) for number in range(4)]
    (tmp_path / "folds.csv").write_text("\n".join(["Split;Fold;Query_ID", *rows]))
    twitrank("evaluate", "--folds", tmp_path / "folds.csv", "--runs", tmp_path / "runs")
    assert sorted(run.name for run in tmp_path.glob("runs/logistic*")) == ["logistic-1.run", "logistic-2.run"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,event-0\nb,event-9", "line 3: there is no query with the id 'event-9'"),
        ("a,event-0\nb,event-0", "event-0 must be in exactly one fold"),
        ("a,event-0\nb,event-1", "no fold for the graded query event-2"),
        ("a,event-0\na,event-1\na,event-2\na,event-3", "in one fold"),
    ],
)
def test_folds_that_cannot_work_are_refused_with_the_cause(twitrank, events, tmp_path, rows, cause):
    (tmp_path / "folds.csv").write_text(f"fold,query_id\n{rows}\n")
    with pytest.raises(UserError, match=cause):
        twitrank("evaluate", "--folds", tmp_path / "folds.csv")


def test_a_run_has_every_candidate_and_its_copies_with_falling_scores(twitrank):
    query = Query.objects.create(words="flood", code="q1")
    posts = make_posts("A flood hit the town", "A flood hit the town", "hello")
    posts.append(make_post("江城 flood", platform="weibo", id="z8ElgBLeQ"))
    add_candidates(query, [post.pk for post in posts])
    Query.objects.create(words="nothing found")
    lines = [line.split() for line in twitrank("export", "run")[0].splitlines()]
    assert {line[2] for line in lines} == {posts[0].source_id, posts[1].source_id, posts[2].source_id, "z8ElgBLeQ"}
    assert [(line[0], line[1], line[3], line[4]) for line in lines] == [
        ("q1", "Q0", f"{n}", f"{5 - n}") for n in (1, 2, 3, 4)
    ]


def test_a_run_is_the_same_whatever_the_grades(twitrank):
    query = stored_event(0, graded=False)
    before = twitrank("export", "run")
    give_grades(query, {candidate: 3 - grade for candidate, grade in query.truth.items()})
    assert twitrank("export", "run") == before
    assert before[1] == ""


def test_a_run_warns_of_the_queries_that_the_ranker_learned_from(twitrank, events):
    twitrank("train", "ranker")
    stored_event(9, graded=False)
    Query.objects.filter(code="event-0").update(words="other words")
    assert "4 of these 5 queries (event-0, event-1, event-2, event-3)" in twitrank("export", "run")[1]


def test_an_id_with_a_space_cannot_break_a_line(twitrank):
    query = Query.objects.create(words="flood")
    add_candidates(query, [make_post("flood", id="a b\n9").pk, make_post("flood water").pk])
    give_grades(query, dict.fromkeys(query.candidates.values_list("pk", flat=True), 1))
    run, warnings = twitrank("export", "run")
    assert (len(run.splitlines()), "Left out" in warnings) == (1, True)
    assert len(twitrank("export", "svmlight")[0].splitlines()) == 2


@pytest.mark.parametrize(("options", "width"), [((), 9), (("--all-signals",), len(SIGNALS))])
def test_svmlight_lines_are_dense_grouped_by_query_and_numbered_from_one(twitrank, events, options, width):
    stored_event(9, graded=False)
    text = twitrank("export", "svmlight", *options)[0]
    values, grades, queries = load_svmlight_file(io.BytesIO(text.encode()), query_id=True, zero_based=False)
    assert values.shape == (64, width)
    assert queries.tolist() == [query.pk for query in events for _ in range(16)]
    assert sorted(grades) == sorted(Candidate.objects.exclude(grade=None).values_list("grade", flat=True))
    assert "nan" not in text
    for line in text.splitlines():
        assert [cell.split(":")[0] for cell in line.partition(" #")[0].split()[1:]] == [
            "qid",
            *map(str, range(1, width + 1)),
        ]
