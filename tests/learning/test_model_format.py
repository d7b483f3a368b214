"""`released/` holds models that version 0.1.0 trained on the tests' fiction, and the scores that it gave with them."""

import json
import shutil
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from django.apps import apps

from ranking.learning import model_format
from ranking.learning.model_format import from_bytes, to_bytes
from ranking.news.scorer import Scorer
from ranking.registry.models import ModelVersion
from ranking.relevance.live_ranker import LiveModel
from ranking.relevance.methods.rankers import METHODS, load_ranker
from ranking.relevance.methods.rankers.logistic import COLUMNS
from ranking.relevance.starters import current_starter
from tests.factories import NOON
from tests.news.town import chatter, reports
from tests.relevance.events import example, with_vectors
from twitrank.core.errors import UserError
from twitrank.platforms.records import PostRecord

RELEASED = Path(__file__).parent / "released"
MODELS = json.loads((RELEASED / "models.json").read_text())


def migrate():
    import_module("ranking.registry.migrations.0002_model_format").convert_models(apps, None)
    import_module("ranking.registry.migrations.0003_detector_blend").add_blends(apps, None)


def migrated(kind, method):
    name = f"{kind}-{method}"
    stored = {"parameters": MODELS[name]["parameters"], "arrays": (RELEASED / f"{name}.npz").read_bytes()}
    version = ModelVersion.objects.create(kind=kind, method=method, report={"kept": True}, **stored)
    migrate()
    version.refresh_from_db()
    assert version.report == {"kept": True}
    return version


def assert_ranks_as_released(ranker, name):
    queries = with_vectors(example(21), focus=0.8), example(22)
    scores = np.concatenate([ranker.scores(query.signals)[:8] for query in queries])
    assert scores == pytest.approx(MODELS[name]["scores"], abs=1e-5)


def assert_saves_as(model, stored):
    np.testing.assert_equal(from_bytes(to_bytes(model.save())), stored)


@pytest.mark.parametrize("method", METHODS)
def test_a_released_ranker_gives_the_same_scores_once_migrated(db, method):
    version = migrated("ranker", method)
    model, saved = LiveModel.of(version), version.read_model()
    assert_ranks_as_released(model.ranker, f"ranker-{method}")
    assert_saves_as(model.ranker, saved["ranker"])
    assert (model.query_ids, len(model.seen), bool(model.encoder)) == ({0, 1}, 2, method == "boosted")
    assert saved["trained_on"]["id_steps"].cumsum().tolist() == list(range(32))


@pytest.mark.parametrize("method", ["default", "published"])
def test_a_released_news_model_gives_the_same_scores_once_migrated(db, method):
    version = migrated("news", method)
    records = [
        PostRecord(text=text, author=author, platform="x", followers=900, created_at=NOON)
        for language, outlet in (("en", "harbour_news"), ("zh", "港城新闻"))
        for author in (outlet, "stranger")
        for text in reports(2, language, seed=7) + chatter(1, language, seed=7)
    ]
    scorer = Scorer(version)
    scores = [score for each in scorer.score(records) for score in (each.probability, each.importance, each.value)]
    assert scores == pytest.approx(MODELS[f"news-{method}"]["scores"], rel=1e-5, abs=1e-5)
    for language, stored in version.read_model()["languages"].items():
        assert_saves_as(scorer.trained[language], {"ratings": None} | stored)


def test_migrating_leaves_converted_and_damaged_models_as_they_are(db):
    converted = migrated("ranker", "logistic")
    damaged = ModelVersion.objects.create(kind="news", method="default", arrays=b"cut short")
    migrate()
    stored = ModelVersion.objects.order_by("pk").values_list("arrays", flat=True)
    assert list(map(bytes, stored)) == [bytes(converted.arrays), b"cut short"]
    with pytest.raises(UserError, match="cannot be read: it is damaged"):
        damaged.read_model()


@pytest.mark.parametrize(("name", "folder"), [("starter", RELEASED / "starter"), ("shipped-starter", "")])
def test_a_released_starter_gives_the_same_scores(settings, name, folder):
    settings.STARTER = str(folder)
    assert_ranks_as_released(current_starter().ranker, name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_starter_may_have_been_through_a_text_editor(settings, tmp_path, encoding):
    settings.STARTER = str(shutil.copytree(RELEASED / "starter", tmp_path / "starter"))
    path = tmp_path / "starter" / "parameters.json"
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert_ranks_as_released(current_starter().ranker, "starter")


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(model_format, "FORMAT", 2)
        content = to_bytes({"weights": np.ones(3)})
    with pytest.raises(UserError, match=r"in format 2, and this TwitRank reads up to format 1\. Upgrade"):
        from_bytes(content)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("parameters.json", '{"format": 2}', "it is in format 2"),
        ("parameters.json", '{"format": "new"}', "it is damaged"),
        ("parameters.json", "[]", "it is damaged"),
        ("parameters.json", '{"seen": ""}', "it lacks 'weights'"),
        ("parameters.json", '{"seen": "", "weights": {"bm25": [1]}}', "it is damaged"),
        ("parameters.json", '{"seen": "", "weights": {"charm": [1, 1]}}', "it weighs the signal 'charm'"),
        ("parameters.json", '{"seen": "", "weights": {"bm25": [1, null]}}', "one of its weights is not a number"),
        ("words.npz", "", "it is damaged"),
    ],
)
def test_a_starter_that_cannot_be_read_is_named_with_the_cause(settings, tmp_path, file, content, cause):
    settings.STARTER = str(shutil.copytree(RELEASED / "starter", tmp_path / "starter"))
    (tmp_path / "starter" / file).write_text(content)
    with pytest.raises(UserError, match=f"The starter in .*starter cannot be read: {cause}"):
        current_starter()


def test_a_signal_that_is_newer_than_a_model_weighs_nothing_and_moves_no_other(db):
    saved = migrated("ranker", "boosted").read_model()["ranker"]
    whole, features = load_ranker("boosted", saved), saved["forest"]["features"]
    newer = next(column for column in range(len(COLUMNS)) if column not in features)
    del saved["weights"][COLUMNS[newer]], saved["forest_signals"][newer]
    saved["forest"]["features"] = features - (features > newer)
    older = load_ranker("boosted", saved)
    whole.weights[:, newer] = 0
    np.testing.assert_equal((older.weights, older.forest), (whole.weights, whole.forest))
