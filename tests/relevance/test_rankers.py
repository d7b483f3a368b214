from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from ranking.learning.learners.trees import Forest
from ranking.learning.model_format import from_bytes, to_bytes
from ranking.relevance.methods.explanations import Reasons, group_weights
from ranking.relevance.methods.rankers import METHODS, fit_ranker, load_ranker
from ranking.relevance.methods.rankers.logistic import COLUMNS
from ranking.relevance.methods.validation import held_out_rankers, ndcg_by_query, split_by_query, thinned
from ranking.relevance.starters import NO_STARTER, current_starter
from tests.relevance.events import FILLER, event_posts, event_words, example, row, with_vectors

UNTRAINED = NO_STARTER.ranker


def look_alikes(number, text=lambda grade: "", fields=lambda grade: {}):
    """Posts that differ by grade only in what `text` and `fields` add."""
    draw = np.random.default_rng(number)
    grades = draw.choice([0, 3], 40)
    posts = [
        row(f"{event_words(number)} {text(grade)} {' '.join(draw.choice(FILLER, 3))}", key, **fields(grade))
        for key, grade in enumerate(grades)
    ]
    return example(number, posts, grades)


def ndcg(ranker, examples):
    return ndcg_by_query(examples, [ranker.scores(each.signals) for each in examples]).mean()


@pytest.fixture(params=METHODS)
def method(request):
    if request.param == "boosted":
        pytest.importorskip("lightgbm", reason="needs the full extra")
    return request.param


def test_every_method_learns_to_rank_new_events(method):
    examples = [with_vectors(example(number)) for number in range(10)]
    assert ndcg(fit_ranker(method, examples[:7], UNTRAINED), examples[7:]) > 0.9


def test_every_method_scores_the_same_once_saved_and_loaded(method):
    examples = [with_vectors(example(number), focus=0.3 + number % 2 / 2) for number in range(8)]
    ranker = fit_ranker(method, examples, UNTRAINED)
    loaded = load_ranker(method, from_bytes(to_bytes(ranker.save())))
    for each in examples[:2]:
        np.testing.assert_array_equal(loaded.scores(each.signals), ranker.scores(each.signals))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("grades", [[0, 3], [2, 2], [1, -1]])
def test_every_method_copes_with_one_query_of_two_posts(method, grades):
    tiny = example(0, ["flood", "fire"], grades)
    assert np.isfinite(fit_ranker(method, [tiny], UNTRAINED).scores(example(1).signals)).all()


def test_the_published_ranker_is_the_expected_grade_of_a_multinomial_regression():
    examples = [example(number) for number in range(4)]
    values = np.concatenate([each.signals.values[:, [0, 1, 4]] for each in examples]).astype(float)  # the known ones
    values = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-3)
    model = LogisticRegression(tol=1e-8).fit(values, np.concatenate([each.grades for each in examples]))
    scores = fit_ranker("published", examples, UNTRAINED).scores(examples[0].signals)
    assert scores == pytest.approx(model.predict_proba(values[: len(scores)]) @ [0, 1, 2, 3], abs=0.01)


@pytest.mark.parametrize(("good", "bad"), [("verdigris", "tourmaline"), ("通报", "转运")])
def test_words_that_editors_reward_are_learned_across_events(good, bad):
    examples = [look_alikes(number, text=lambda grade: f"{good if grade else bad} {bad[::-1]}") for number in range(12)]
    assert ndcg(fit_ranker("logistic", examples[:9], current_starter().ranker), examples[9:]) > 0.95


def test_a_handful_of_random_grades_hardly_moves_the_starter():
    starter, probe = current_starter().ranker, example(20).signals
    noise = [replace(example(n), grades=np.random.default_rng(n).integers(0, 4, 32)) for n in range(4)]
    trained = fit_ranker("logistic", thinned(noise, 0.3), starter)
    assert np.corrcoef(trained.scores(probe), starter.scores(probe))[0, 1] > 0.95


def test_a_few_consistent_grades_overrule_the_starter():
    def fields(grade):
        return {"reply_to": "1"} if grade else {"link": "https://wire.example/a"}

    examples, starter = [look_alikes(number, fields=fields) for number in range(9)], current_starter().ranker
    trained = fit_ranker("logistic", examples[:6], starter)
    assert ndcg(starter, examples[6:]) < 0.3
    assert ndcg(trained, examples[6:]) > 0.95
    weights = {weight["signal"]: weight["weight"] for weight in group_weights(trained, examples)}
    assert weights["link"] < 0 < weights["reply"]
    linked = int(np.argmin(examples[0].grades))
    reasons = Reasons(trained.explain(examples[0].signals)).of(linked, 5)
    assert [reason.contribution < 0 for reason in reasons if reason.label == "Has a link"] == [True]


def test_a_much_copied_post_counts_once():
    copied = replace(example(0, ["a", "a", "a", "b"], [3, 3, 3, 0]), copy_keys=np.array([7, 7, 7, 8]))
    assert copied.weights == pytest.approx([1 / 3, 1 / 3, 1 / 3, 1])


@pytest.mark.parametrize("focus", [0.1, 0.99])
def test_the_boosted_ranker_finds_what_only_the_vectors_show(focus):
    pytest.importorskip("lightgbm", reason="needs the full extra")
    examples = [with_vectors(look_alikes(number), focus=focus) for number in range(12)]
    boosted, logistic = (fit_ranker(method, examples[:9], UNTRAINED) for method in ("boosted", "logistic"))
    assert ndcg(boosted, examples[9:]) > 0.95 > 0.8 > ndcg(logistic, examples[9:])


def test_the_boosted_ranker_ranks_posts_that_have_no_vectors_yet():
    pytest.importorskip("lightgbm", reason="needs the full extra")
    ranker = fit_ranker("boosted", [with_vectors(example(number)) for number in range(8)], UNTRAINED)
    plain = example(9)
    np.testing.assert_array_equal(ranker.scores(plain.signals), ranker.plain.scores(plain.signals))
    scores = ranker.scores(with_vectors(plain, known=slice(10, None)).signals)
    new_grades = [grade for _, grade in event_posts(9)[:10]]
    assert min(scores[:10][np.equal(new_grades, 3)]) > max(scores[plain.grades < 2])


def test_trees_as_arrays_predict_what_lightgbm_does():
    lightgbm = pytest.importorskip("lightgbm", reason="needs the full extra")
    values = np.random.default_rng(0).normal(size=(500, 4)).astype(np.float32)
    data = lightgbm.Dataset(values, values[:, 0] * values[:, 1])
    model = lightgbm.train({"verbose": -1, "num_threads": 1, "use_missing": False}, data, 10)
    forest = Forest.from_dump(model.dump_model())
    assert forest.predict(values) == pytest.approx(model.predict(values))
    assert forest.contributions(values).sum(axis=1) + forest.outputs[forest.roots].sum() == pytest.approx(
        model.predict(values)
    )


@pytest.mark.parametrize(("queries", "sizes"), [(5, [1] * 5), (11, [1] * 11), (12, [2] * 6), (26, [6, 4, 4, 4, 4, 4])])
def test_each_query_is_tested_once_and_never_by_a_model_that_saw_it(queries, sizes):
    examples = [example(number, ["flood", "fire"], [3, 0]) for number in range(queries)]
    split, trained_on = split_by_query(examples), []
    list(held_out_rankers(examples, split, lambda training: trained_on.append({each.query_id for each in training})))
    assert list(map(len, split)) == sizes
    assert sorted(place for tested in split for place in tested) == list(range(queries))
    assert trained_on == [set(range(queries)) - set(tested) for tested in split]


def test_a_reason_is_left_out_where_its_phrase_would_be_untrue():
    signals, weights = example(0).signals, np.zeros_like(UNTRAINED.weights)
    most_alike = int(signals.column("like_best_30").argmax())
    for weight, labels in ((1, ["Says what the best matches say"]), (-1, [])):
        weights[:, COLUMNS.index("like_best_30")] = weight
        reasons = Reasons(replace(UNTRAINED, weights=weights).explain(signals))
        assert [reason.label for reason in reasons.of(most_alike, 4)] == labels
