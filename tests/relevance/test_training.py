import json

import numpy as np
import pytest
from django.utils import timezone

from judging.queries.models import Candidate
from ranking.registry.models import ModelVersion
from ranking.registry.versions import make_live
from ranking.relevance.dataset import context_of, each_example, graded_queries
from ranking.relevance.evaluation import Experiment
from ranking.relevance.live_ranker import live_model
from ranking.relevance.methods.validation import search_scores
from ranking.relevance.starters import NO_STARTER, current_starter
from ranking.relevance.training import retrain, train
from ranking.search.forms import Search
from ranking.search.results import ranked
from tests.factories import make_posts
from tests.relevance.events import give_grades, stored_event
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.platforms.records import Deletion
from twitrank.posts.index import Scope
from twitrank.posts.models import Post
from twitrank.posts.store import store
from twitrank.text.syntax import parse

pytestmark = pytest.mark.django_db


def trained(method="logistic"):
    train(Progress(), method, force=True)
    return ModelVersion.objects.get(live=True)


def retrained():
    retrain(Progress())
    return ModelVersion.objects.latest("pk")


@pytest.mark.parametrize(
    ("words", "texts"),
    [
        (
            "Riverton flood",
            ["Riverton flood closes the bridge, 40 homes evacuated", "my inbox is a flood lol", "hello"],
        ),
        ("江城 洪水", ["【江城洪水致大桥封闭】40户居民已转移", "我的作业像洪水一样多哈哈", "早上好"]),
    ],
)
def test_the_starter_ranks_and_explains_before_the_first_grade(words, texts):
    make_posts(*texts)
    results = ranked(Search(parse(words)))
    best, *others = results.hits(results.groups, 0)
    assert (best.post.text, results.model.version) == (texts[0], None)
    assert all(other.reasons[0].label == "Matches the search words weakly" for other in others)


@pytest.mark.parametrize("method", ["logistic", "published"])
def test_reports_measure_the_order_that_readers_get(method):
    query = stored_event(0)
    query.query_time = timezone.now()
    query.save()
    version = trained(method)
    results = ranked(Search(parse(query.words), Scope(until=query.query_time)))
    assert results.model == (version.pk, method, "")
    [example] = Experiment(method, Progress()).examples
    scores = search_scores(live_model().ranker, example)
    posts = dict(query.candidates.values_list("pk", "post"))
    measured = [posts[key] for key in example.candidate_ids[np.argsort(-scores)[: np.isfinite(scores).sum()]]]
    assert len(measured) > 5
    assert measured[:30] == [group.key for group in results.groups[:30]]


def test_training_reads_the_counts_that_a_candidate_had_when_it_was_added():
    stored_event(0)
    Candidate.objects.update(reposts=2)
    Post.objects.update(reposts=5000)
    (example,) = each_example(graded_queries(), Progress())
    assert example.signals.column("reposts") == pytest.approx(np.log1p(2))


def test_deleted_posts_and_queries_teach_nothing():
    kept, dropped = stored_event(0), stored_event(1)
    store([Deletion("x", kept.candidates.first().post.source_id)])
    dropped.deleted_at = dropped.created_at
    dropped.save()
    assert trained().trained_on == {"grades": 31, "queries": 1}


def test_the_report_compares_six_orders_on_held_out_queries():
    for number in range(12):
        stored_event(number, 16)
    report = json.loads(json.dumps(trained().report, allow_nan=False))
    figures = {system["key"]: system["measures"]["ndcg10"] for system in report["systems"]}
    assert list(figures) == ["newest", "bm25", "published", "model", "search", "ideal"]
    assert (
        figures["newest"]["high"] < figures["model"]["low"] <= figures["model"]["mean"] <= figures["ideal"]["mean"] == 1
    )
    assert figures["model"]["p_newest"] == figures["newest"]["p_model"] < 0.001
    assert np.mean([query["ndcg10"]["model"] for query in report["by_query"]]) == pytest.approx(
        figures["model"]["mean"], abs=1e-4
    )
    assert report["systems"][3]["by_rank"]["ndcg"][9] == pytest.approx(figures["model"]["mean"], abs=1e-4)
    assert [point["grades"] for point in report["learning_curve"]] == [0, 10, 40, 80, 160]
    assert "12 buckets" in report["protocol"]
    assert "evacuation" in dict(report["words"]["for"])


def test_ungraded_posts_are_skipped_and_show_in_the_share_judged():
    for number in range(3):
        query = stored_event(number, graded=False)
        give_grades(query, dict(sorted(query.truth.items())[:20]))  # all but the newest twelve
    systems = {system["key"]: system for system in trained().report["systems"]}
    assert systems["newest"]["judged10"] == 0 < systems["newest"]["measures"]["ndcg10"]["mean"]
    assert 0 < systems["model"]["judged10"] < 1


def test_too_few_grades_give_a_model_and_a_message_but_no_figures():
    stored_event(0)
    report = trained().report
    assert report["message"].startswith("There are too few grades")
    assert report["systems"] == report["by_query"] == report["learning_curve"] == []
    assert report["weights"]


def test_training_says_what_it_lacks():
    with pytest.raises(UserError, match="no grades"):
        trained()
    stored_event(0, regrade=lambda grade: 2)
    with pytest.raises(UserError, match="different grades"):
        trained()
    with pytest.raises(UserError, match="no ranker called magic"):
        trained("magic")
    assert "stays as it is" in retrain(Progress())
    assert not ModelVersion.objects.exists()


def test_a_retrained_model_goes_live_when_it_does_as_well_on_held_out_queries():
    for number in range(2):
        stored_event(number, regrade=lambda grade: 3 - grade)
    first = trained()
    for number in range(2, 8):
        stored_event(number, regrade=lambda grade: 3 - grade)
    second = retrained()
    [measured] = second.report["held_out"]["measurements"]
    assert (second.live, second.automatic) == (True, True)
    assert measured["judged_on"].startswith("8 held-out queries")
    assert measured["new"] > measured["old"]
    assert second != first


def test_a_retrained_model_that_does_worse_stays_off():
    for number in range(6):
        stored_event(number)
    good = trained("published")
    for number in range(6, 10):
        stored_event(number, 48, regrade=lambda grade: 3 - grade)
    challenger = retrained()
    [measured] = challenger.report["held_out"]["measurements"]
    assert (challenger.method, challenger.live) == ("published", False)
    assert measured["new"] < measured["old"]
    assert live_model().version == good.pk


def test_the_live_model_gets_no_credit_for_the_queries_that_it_learned_from():
    for number in range(4):
        stored_event(number, regrade=lambda grade, number=number: (grade + number) % 4)
    trained()
    [measured] = retrained().report["held_out"]["measurements"]
    assert measured["old"] == pytest.approx(measured["new"])


def test_nothing_goes_live_by_itself_on_too_few_queries():
    stored_event(0)
    assert not retrained().live
    assert live_model().version is None


def test_retraining_does_not_undo_a_rollback_made_meanwhile():
    for number in range(3):
        stored_event(number)
    earlier, _ = trained(), trained()

    class RollsBack(Progress):
        def report(self, *_):
            make_live(earlier)

    assert "Another model went live" in retrain(RollsBack())
    assert live_model().version == earlier.pk


def test_a_starter_that_saw_a_graded_query_is_set_aside(twitrank, settings, tmp_path):
    queries = [stored_event(number) for number in range(3)]
    twitrank("starter", tmp_path / "starter")
    settings.STARTER = str(tmp_path / "starter")
    assert all(current_starter().has_seen(context_of(query)) for query in queries)
    assert Experiment("logistic", Progress()).starter is NO_STARTER
    assert "trained on 3 of these 3 queries" in twitrank("export", "run")[1]
    assert not retrained().live  # no query is new to the starter, so nothing shows the new model to be as good
    assert any("set aside" in note for note in trained().report["notes"])

    for query in queries:
        query.delete()
    stored_event(4)
    assert Experiment("logistic", Progress()).starter is current_starter()


def test_the_starter_can_be_switched_off_and_a_wrong_folder_is_named(settings, tmp_path):
    settings.STARTER = "none"
    both, _ = make_posts("a river flood", "a river")
    assert ranked(Search(parse("river flood"))).groups[0].key == both.pk
    settings.STARTER = str(tmp_path)
    with pytest.raises(UserError, match="not a folder that `twitrank starter` wrote"):
        current_starter()


def test_search_shows_the_published_rankers_own_scores():
    query = stored_event(0)
    trained("published")
    order = ranked(Search(parse(query.words))).order
    np.testing.assert_allclose(order.scores, live_model().ranker.scores(order.signals))
