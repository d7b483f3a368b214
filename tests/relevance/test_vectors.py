import json
import shutil
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from ranking.learning.encoder import load_encoder
from ranking.registry.models import ModelVersion
from ranking.relevance.evaluation import Experiment
from ranking.relevance.live_ranker import live_model
from ranking.relevance.models import PostVector
from ranking.relevance.promotion import compare_with_live
from ranking.relevance.training import retrain, train
from ranking.search.forms import Search
from ranking.search.results import ranked
from tests.factories import make_post
from tests.relevance.events import BY_GRADE, KINDS, stored_event
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.jobs.models import Job
from twitrank.platforms.records import Deletion
from twitrank.posts.models import Post
from twitrank.posts.store import store
from twitrank.text.syntax import parse

pytestmark = pytest.mark.django_db


class WordTable:
    """Stands in for the neural network: each token has a fixed random vector."""

    def __init__(self):
        self.vectors = np.random.default_rng(0).normal(size=(100, 16)).astype(np.float32)
        self.texts_seen = 0

    def run(self, _, inputs):
        self.texts_seen += len(inputs["input_ids"])
        return [self.vectors[inputs["input_ids"]]]


@pytest.fixture
def network(settings, tmp_path, monkeypatch):
    for package in ("lightgbm", "tokenizers", "onnxruntime"):
        pytest.importorskip(package, reason="needs the full extra")
    words = dict.fromkeys(["[UNK]", "[CLS]", "[SEP]", *KINDS, *" ".join(BY_GRADE).split()])
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {word: n for n, word in enumerate(words)}},
    }
    (tmp_path / "onnx").mkdir()
    (tmp_path / "onnx" / "model_quantized.onnx").touch()
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    settings.ENCODER, table = str(tmp_path), WordTable()
    monkeypatch.setattr("onnxruntime.InferenceSession", lambda *_: table)
    return table


@pytest.fixture
def boosted(network):
    for number in range(4):
        stored_event(number)
    train(Progress(), "boosted")
    return ModelVersion.objects.get(live=True)


def reasons_given():
    order = ranked(Search(parse("flood"))).order
    return {reason.signal for reason in order.reasons(order.order[0], 30)}


def test_a_text_has_the_same_unit_vector_alone_and_among_others(network, settings):
    encoder = load_encoder(settings.ENCODER, download=False)
    together = encoder.encode(["roads closed", "flood", "", "shelters open"])
    assert np.linalg.norm(together, axis=1) == pytest.approx(1)
    assert together[3] == pytest.approx(encoder.encode(["shelters open"])[0])


def test_vectors_are_computed_once(boosted, network):
    assert PostVector.objects.count() == 128
    network.texts_seen = 0
    retrain(Progress())
    assert network.texts_seen == 3 * 4  # each query: for its list, and for its search in the report and the gate
    assert ModelVersion.objects.latest("pk").method == "boosted"


def test_search_uses_meaning_and_says_so(boosted):
    assert "meaning" in reasons_given()
    assert boosted.report["systems"][3]["measures"]["ndcg10"]["mean"] > 0.9


def test_search_goes_on_without_the_encoder(boosted, settings):
    shutil.rmtree(f"{settings.ENCODER}/onnx")
    load_encoder.cache_clear()
    assert "match" in reasons_given()
    assert "meaning" not in reasons_given()


def test_new_english_posts_get_vectors_from_a_job_while_boosted_is_live(boosted, run_jobs):
    run_jobs()
    english, _ = make_post("roads closed"), make_post("道路封闭")
    run_jobs()
    Job.objects.active().filter(key="vectors").update(next_run_at=timezone.now() - timedelta(seconds=1))
    run_jobs()
    assert list(PostVector.objects.filter(post__candidates=None).values_list("pk", flat=True)) == [english.pk]


def test_other_rankers_ask_for_no_vectors(run_jobs):
    stored_event(0)
    train(Progress())
    make_post()
    run_jobs()
    assert not Job.objects.filter(key="vectors").exists()


def test_a_deleted_post_loses_its_vector(boosted):
    post = Post.objects.first()
    store([Deletion(post.platform, post.source_id)])
    assert not PostVector.objects.filter(post=post).exists()


def test_a_missing_model_is_named_and_nothing_goes_live(network, settings, tmp_path):
    stored_event(0)
    settings.ENCODER = str(tmp_path / "onnx")
    with pytest.raises(UserError, match=r"could not be loaded.*tokenizer\.json"):
        train(Progress(), "boosted")
    assert not ModelVersion.objects.exists()


def test_without_the_extra_boosted_says_how_to_get_it_and_logistic_works(monkeypatch, settings, tmp_path):
    monkeypatch.setattr("ranking.learning.encoder.find_spec", lambda name: None)
    settings.ENCODER = str(tmp_path)
    stored_event(0)
    with pytest.raises(UserError, match="needs the full extra"):
        train(Progress(), "boosted")
    assert "is live" in train(Progress())


def test_a_live_boosted_ranker_is_compared_with_its_vectors_or_as_search_serves_it_without(boosted, settings):
    def live_figure():
        experiment = Experiment("logistic", Progress())
        [measured] = compare_with_live(experiment, live_model()).measurements
        return measured.old, measured.new

    [own] = boosted.report["held_out"]["measurements"]
    assert live_figure()[0] == pytest.approx(own["new"])
    shutil.rmtree(settings.ENCODER)
    load_encoder.cache_clear()
    without, logistic = live_figure()
    assert without == pytest.approx(logistic)


def test_results_say_when_the_boosted_ranker_could_not_run(boosted, as_reader, settings):
    assert as_reader.get("/api/search?q=flood").json()["model"]["method"] == "boosted"
    shutil.rmtree(settings.ENCODER)
    load_encoder.cache_clear()
    model = as_reader.get("/api/search?q=flood").json()["model"]
    assert (model["method"], "cannot load its sentence encoder" in model["note"]) == ("logistic", True)
    assert model["note"] in as_reader.get("/search/?q=flood").text


def test_a_missing_openmp_is_named_before_any_text_is_encoded(network, monkeypatch):
    def refuse(name):
        raise OSError("libgomp.so.1: cannot open shared object file")

    stored_event(0)
    monkeypatch.setattr("ranking.relevance.methods.rankers.boosted.import_module", refuse)
    with pytest.raises(UserError, match="needs OpenMP"):
        train(Progress(), "boosted")
    assert network.texts_seen == 0
