from datetime import timedelta

import numpy as np
import pytest

from ranking.news.methods import reserved
from ranking.news.methods.model import LanguageModel
from ranking.news.methods.set_aside import SetAside
from ranking.news.models import ImportanceRating, NewsLabel
from ranking.news.scorer import live_scorer
from ranking.news.training.pins_and_bans import choose, find_account
from ranking.news.training.stored_posts import read, written_in
from ranking.news.training.trainer import train
from ranking.registry.models import ModelVersion
from tests.factories import NOON, make_posts
from tests.news.town import Log, add_headlines, add_outlet, add_residents, add_town, chatter, reports
from twitrank.posts.models import Post

pytestmark = pytest.mark.django_db


def numbered(texts, series):
    return [f"{text} ({series}{number})" for number, text in enumerate(texts)]


@pytest.fixture
def city(tmp_path, monkeypatch):
    """Large enough to spare the reserved posts, once a quarter of them are. Ferries are what its readers share."""
    monkeypatch.setattr(reserved, "ONE_IN", 4)
    monkeypatch.setattr(reserved, "_FEWEST_TO_SPARE", 200)
    add_outlet("harbour_news", numbered(reports(300), "a"))
    share_widely("ferry")
    add_residents(numbered(chatter(200), "b"))
    add_headlines(tmp_path)


def share_widely(word):
    Post.objects.update(reposts=1)
    Post.objects.filter(text__contains=word).update(reposts=500)


def newest():
    return ModelVersion.objects.latest("pk")


def measured(name):
    [row] = [row for row in newest().report["held_out"]["measurements"] if name in row["measure"]]
    return row


def test_a_model_that_beats_the_starter_goes_live_having_learned_from_no_reserved_post(city, monkeypatch):
    corpora, fit = [], LanguageModel.fit
    monkeypatch.setattr(
        LanguageModel, "fit", lambda corpus, **options: corpora.append(corpus) or fit(corpus, **options)
    )
    assert "is live. On posts that neither learned from, it did no worse than the starter model" in train(Log())
    assert measured("Importance")["finding"] == "Better"
    [corpus] = corpora
    assert not reserved.is_reserved(corpus.outlets).any()
    assert not reserved.is_reserved(corpus.ordinary).any()


def test_training_again_on_the_same_posts_ties_with_the_live_model(city):
    train(Log())
    first = newest()
    train(Log())
    row = measured("Importance")
    assert (newest().live, row["rival"], row["new"]) == (True, f"news model {first.pk}", pytest.approx(row["old"]))


def test_a_model_that_learned_from_spoiled_counts_is_held_back(city, as_admin):
    train(Log())
    good = newest()
    posts = read(written_in("en"), "en", set_aside=SetAside([]))
    Post.objects.filter(text__contains="ferry").exclude(text__in=posts.texts[reserved.is_reserved(posts)]).update(
        reposts=0
    )
    assert f"held back. On posts that neither learned from, it did worse than news model {good.pk}" in train(Log())
    assert live_scorer().version == good.pk
    page = as_admin.get(newest().get_absolute_url()).text
    assert "Training held it back" in page
    assert "Make live anyway" in page
    assert "because --force" in train(Log(), force=True)
    assert live_scorer().version == newest().pk


def test_a_live_model_that_learned_from_every_post_is_not_judged_on_them(city):
    train(Log(), "published")
    assert measured("Detection")["rival"] == "the starter model"
    assert "could not be compared" in train(Log())
    assert newest().live


def test_marks_and_ratings_are_judged_by_copies_that_did_not_learn_them(tmp_path, editor):
    add_town(tmp_path)
    texts = [f"Police say the quiz league meets in Ohio on day {day}" for day in range(30)]
    for number, text in enumerate([*texts, *reports(30, seed=5)]):
        [post] = make_posts(text, created_at=NOON + timedelta(minutes=number % 30))
        NewsLabel.objects.create(post=post, is_news=number >= 30, editor=editor)
        ImportanceRating.objects.create(post=post, editor=editor, value=1 if number >= 30 else 5)
    train(Log())
    assert (measured("(accuracy)")["finding"], measured("Priority")["finding"]) == ("Better", "Better")
    train(Log())
    for row in (measured("(accuracy)"), measured("Priority")):
        assert row["new"] == pytest.approx(row["old"])


def test_a_model_without_a_banned_expert_replaces_one_with_it_whatever_its_figures(city, monkeypatch):
    add_outlet("valley_daily", numbered(reports(100, seed=3), "c"))
    train(Log(), force=True)
    monkeypatch.setattr("ranking.registry.gate.Measurement.is_worse", True)
    choose([find_account("valley_daily")], pinned=False)
    assert "an account that an admin has banned" in train(Log())
    assert newest().live


def test_an_admin_rolls_the_news_model_back_to_the_starter(tmp_path, as_admin):
    add_town(tmp_path)
    train(Log())
    assert "Roll back to the starter model" in as_admin.get("/models/").text
    as_admin.post("/models/starter/", {"kind": "news"})
    assert live_scorer().version is None


def test_a_detector_that_calls_everything_talk_is_held_back(city, monkeypatch):
    fit = LanguageModel.fit

    def broken(corpus, **options):
        return fit(corpus, **options).taught_by_marks(corpus.news, np.zeros(len(corpus.news), bool))

    monkeypatch.setattr(LanguageModel, "fit", broken)
    assert "held back" in train(Log())
    assert measured("balanced accuracy")["finding"] == "Worse"
