"""Two projects whose queries have the same ids."""

import csv
import io
import json

import pytest
from django.utils.html import strip_tags

from judging.projects.models import Project
from judging.queries.models import Candidate, Query
from ranking.registry import retraining
from ranking.registry.models import ModelVersion, Retraining
from ranking.relevance.evaluation import Experiment
from ranking.relevance.live_ranker import live_model
from ranking.relevance.training import retrain
from tests.relevance.events import give_grades, stored_event
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress


@pytest.fixture
def main(db):
    return [stored_event(number, 16) for number in range(3)]


@pytest.fixture
def study(main):
    """It has other events, graded the other way round, under the ids of the first project's."""
    project = Project.objects.create(name="Study")
    for number in range(4):
        query = stored_event(10 + number, 12, project=project, regrade=lambda grade: 3 - grade)
        Query.objects.filter(pk=query.pk).update(code=f"event-{number}")
    return project


def test_only_the_chosen_projects_train_the_ranker(twitrank, study, as_admin):
    twitrank("train", "ranker", "--force")
    assert ModelVersion.objects.get().trained_on == {"grades": 48, "queries": 3}

    page = as_admin.post("/models/projects/", {"projects": [Project.first().pk, study.pk]}, follow=True).text
    assert "yet to learn from these projects: Study" in page
    twitrank("train", "ranker", "--force")
    assert ModelVersion.objects.latest("pk").trained_on == {"grades": 96, "queries": 7}
    table = as_admin.get("/models/comparison/?download=by-query.csv").getvalue().decode("utf-8-sig")
    ids = [row["Id"] for row in csv.DictReader(io.StringIO(table))]
    assert len(set(ids)) == 7 and {"Main/event-0", "Study/event-0"} <= set(ids)

    as_admin.post("/models/projects/")
    with pytest.raises(UserError, match="ticked on the Models page"):
        twitrank("train", "ranker")


def test_a_withdrawn_project_leaves_the_live_ranker_whatever_the_figures(twitrank, study, as_admin):
    as_admin.post("/models/projects/", {"projects": [study.pk]})
    twitrank("train", "ranker", "--force")
    Query.objects.filter(project=Project.first()).exclude(code="event-0").delete()  # too few are left to compare on
    page = as_admin.post("/models/projects/", {"projects": [Project.first().pk]}, follow=True).text
    assert "no longer train it: Study" in page
    assert "no longer trains it" in retrain(Progress())
    assert live_model().query_ids == {Query.objects.get(project=Project.first()).pk}


@pytest.mark.parametrize("recounted", [1000, 5])
def test_only_their_grades_count_towards_retraining(study, monkeypatch, recounted):
    monkeypatch.setattr(retraining, "_MOST_RECOUNTED", recounted)
    assert [retraining.new_grades(Retraining.current()) for _ in range(2)] == [48, 48]
    Retraining.objects.update_or_create(pk=1, defaults={"after_grades": 50})
    stored_event(20, 12, project=study)
    assert not retraining.is_due()
    stored_event(21, 2)
    assert retraining.is_due()
    retraining.count_from_now()
    assert retraining.new_grades(Retraining.current()) == 0


def test_the_same_query_in_two_projects_never_lies_on_both_sides_of_a_fold(main):
    second = Project.objects.create(name="Second opinion", trains_ranker=True)
    twins = [stored_event(number, 16, project=second) for number in range(3)]
    experiment = Experiment("logistic", Progress())
    folds = {frozenset(experiment.examples[index].query_id for index in fold) for fold in experiment.splits[0]}
    assert folds == {frozenset([one.pk, other.pk]) for one, other in zip(main, twins, strict=True)}


def test_evaluate_and_export_take_one_project_and_by_default_the_first(twitrank, study, tmp_path):
    for option, project in (((), Project.first()), (("--project", "study"), study)):
        candidates = Candidate.objects.filter(query__project=project)
        posts = set(candidates.values_list("post__source_id", flat=True))
        for kind, column in (("qrels", 2), ("run", 2), ("svmlight", -1)):
            assert {line.split()[column] for line in twitrank("export", kind, *option)[0].splitlines()} == posts
        report = json.loads(twitrank("evaluate", "--json", *option)[0])
        assert {query["query_id"] for query in report["by_query"]} == set(candidates.values_list("query", flat=True))
    assert "the project “Main”" in twitrank("evaluate")[1]
    assert [len(twitrank("export", "posts", *more)[0].splitlines()) for more in ((), option)] == [97, 49]
    assert not ModelVersion.objects.exists()

    (folds := tmp_path / "folds.csv").write_text("query_id,fold\nevent-0,a\nevent-1,a\nevent-2,b\nevent-3,b\n")
    assert "given split" in twitrank("evaluate", "--folds", folds, *option)[0]
    with pytest.raises(UserError, match="no query with the id 'event-3'"):
        twitrank("evaluate", "--folds", folds)


def test_the_desk_orders_any_projects_queries_but_no_sample_for_news_labels(study, run_jobs):
    labels = Project.objects.create(name="Labels", asks=Project.Asks.NEWS)
    ordered, sample = (stored_event(20, graded=False, project=project) for project in (study, labels))
    for query in (ordered, sample):
        give_grades(query, dict(list(query.truth.items())[:3]))
    run_jobs()
    assert ordered.candidates.filter(priority__gt=0).exists()
    assert not sample.candidates.filter(priority__gt=0).exists()


def test_a_site_with_one_project_never_sees_the_idea(twitrank, main, as_admin, run_jobs):
    as_admin.post(f"/models/evaluation/start/{Project.first().pk}/", {"method": "logistic", "ungraded": "skip"})
    run_jobs()
    shown = [strip_tags(as_admin.get(url).text.partition("<main")[2]) for url in ("/models/", "/models/evaluation/")]
    assert "project" not in " ".join([*shown, *twitrank("evaluate"), *twitrank("export", "run")]).lower()
