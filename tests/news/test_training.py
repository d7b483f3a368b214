from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judging.sources.models import Fetch
from ranking.news.models import Expert, ExpertChoice, ExpertSettings, ImportanceRating, NewsLabel
from ranking.news.scorer import live_scorer
from ranking.news.training.pins_and_bans import choose, find_account
from ranking.news.training.trainer import train
from ranking.registry.models import ModelVersion
from tests.factories import NOON, make_posts, make_record
from tests.news.town import Log, add_headlines, add_outlet, add_residents, add_town, chatter, reports
from twitrank.core.errors import UserError
from twitrank.platforms.records import PostRecord
from twitrank.posts.models import Post

pytestmark = pytest.mark.django_db
METHODS = pytest.mark.parametrize("method", ["default", "published"])
QUAKE, FERRY = "Police say an earthquake killed 40 in Kenya", "Police say a ferry was delayed in Kenya"


@pytest.fixture
def town(tmp_path):
    add_town(tmp_path)


def verdict(text, **fields):
    return live_scorer().score([make_record(text, **fields)])[0]


def experts():
    return set(Expert.objects.filter(version__live=True).values_list("account__handle", flat=True))


def live_report(language="en"):
    return ModelVersion.objects.get(live=True).report["languages"][language]


@METHODS
def test_each_language_finds_its_news_and_puts_the_big_story_first(tmp_path, town, method):
    add_town(tmp_path, "zh")
    assert "Chinese: 2 of 2 candidates are experts" in train(Log(), method)
    for big, small, idle in (
        (QUAKE, FERRY, "omg i miss my cat so much"),
        ("据警方通报，近日，成都发生地震致40人遇难", "据警方通报，近日，成都大桥封闭", "哈哈哈我好想喝奶茶啊"),
    ):
        big, small, idle = live_scorer().score([make_record(text) for text in (big, small, idle)])
        assert (big.is_news, small.is_news, idle.is_news) == (True, True, False)
        assert 0 < small.importance < big.importance < 1
        assert small.value < big.value
    assert verdict(QUAKE)[3:6] == (("say", "killed"), (), ("Kenya",))
    assert verdict("Un terremoto en la costa de Chile", language="es") is None


@METHODS
def test_a_posts_own_counts_and_its_batch_change_nothing(town, method):
    train(Log(), method)
    viral = make_record(FERRY, created_at=NOON, reposts=10**6, replies=10**6, likes=10**6)
    alone, in_a_batch = verdict(FERRY, created_at=NOON), live_scorer().score([make_record(QUAKE), viral])[1]
    assert (alone.probability, alone.value) == pytest.approx((in_a_batch.probability, in_a_batch.value))


def test_any_text_gets_a_finite_verdict(tmp_path, town):
    add_town(tmp_path, "zh")
    train(Log())
    scorer = live_scorer()

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.text(), st.sampled_from(["en", "zh"]), st.none() | st.integers(-5, 2**63 - 1))
    def check(text, language, followers):
        found = scorer.score([PostRecord(text=text, language=language, followers=followers)])[0]
        assert 0 <= found.probability <= 1 and 0 <= found.importance <= 1 and 0 <= found.value < float("inf")

    check()


def test_the_default_rejects_an_outlets_own_greetings(town):
    add_outlet("harbour_news", ["Good morning! Here is what you need to start your day"] * 20)
    train(Log())
    assert not verdict("Good morning! Here is what you need for your weekend").is_news
    assert not verdict(f"In Opinion: {FERRY}").is_news
    assert live_report()["cleaning"]["experts_not_news"] == 20


def test_candidates_need_a_keyword_a_badge_followers_and_posts(town, run_jobs):
    add_outlet("no_keyword", reports(60))
    add_outlet("unverified_news", reports(60), author_verified=False)
    add_outlet("small_news", reports(60), followers=999)
    add_outlet("quiet_news", reports(49))
    add_outlet("mock_news", reports(60), author_description="Parody. None of it happened.")
    add_outlet("gossip_daily", chatter(60))
    add_outlet("wire", reports(60), author_verification="Official account of the Coast Times")
    add_outlet("coastnews.example", reports(60), platform="bluesky", author_verified=None)
    add_outlet("coastnews.bsky.social", reports(60), platform="bluesky", author_verified=None)
    train(Log())
    assert experts() == {"harbour_news", "valley_daily", "wire", "coastnews.example"}
    candidates = live_report()["candidates"]
    assert (len(candidates), candidates[-1]["handle"], candidates[-1]["expert"]) == (5, "gossip_daily", False)
    run_jobs()
    assert Fetch.objects.filter(for_expert=True).count() == 4


def test_pins_and_bans_overrule_the_profiles_and_last(town):
    add_outlet("Unlisted", reports(10), author_verified=None, followers=None)
    choose([find_account("valley_daily")], pinned=False)
    train(Log(), experts=["@unlisted"])
    train(Log())
    assert experts() == {"harbour_news", "Unlisted"}
    assert live_report()["counts"]["ordinary_posts"] == 100


def test_an_unknown_or_ambiguous_handle_is_refused_and_pins_nobody(town):
    add_outlet("harbour_news", reports(5), platform="mastodon")
    with pytest.raises(UserError, match="No stored account has the handle “nobody”"):
        train(Log(), experts=["valley_daily", "nobody"])
    with pytest.raises(UserError, match="x:harbour_news or mastodon:harbour_news"):
        train(Log(), experts=["harbour_news"])
    assert not ExpertChoice.objects.exists()
    assert find_account("mastodon:harbour_news").platform == "mastodon"


def test_the_published_method_says_what_is_lacking_until_nothing_is(tmp_path):
    def refusal():
        with pytest.raises(UserError) as error:
            train(Log(), "published")
        assert not ModelVersion.objects.exists()
        return str(error.value)

    assert "no English or Chinese posts" in refusal()
    make_posts("hello there")
    assert all(part in refusal() for part in ("profiles", "--expert", "--headlines", "1 ordinary posts"))
    add_outlet("gossip_daily", chatter(10))
    assert "No outlet has 50 stored posts" in refusal()
    add_outlet("gossip_daily", chatter(50))
    add_headlines(tmp_path)
    add_residents(chatter(40))
    assert "No candidate posts mostly news" in refusal()
    add_outlet("harbour_news", reports(50))
    assert "is live" in train(Log(), "published")


@pytest.mark.parametrize("unusable", [{"reposts": None}, {"counts_at": NOON - timedelta(days=4)}, {"repost_of": "1"}])
def test_without_settled_counts_news_is_detected_and_the_admin_is_told(tmp_path, unusable):
    add_town(tmp_path, **unusable)
    train(log := Log())
    assert "Importance is left to the starter model: 0 of" in log.text
    assert verdict(QUAKE).is_news and verdict(QUAKE).importance > verdict(FERRY).importance


def test_a_language_that_cannot_be_trained_keeps_its_earlier_model(tmp_path, town):
    add_town(tmp_path, "zh")
    train(Log(), "published")
    post = make_record("政府宣布，昨日，西安大桥封闭")
    before = live_scorer().score([post])
    ExpertSettings(pk=1, keywords="news, daily").save()
    train(log := Log())
    assert "Chinese was not trained" in log.text and "The earlier Chinese model is kept" in log.text
    assert live_scorer().score([post]) == before
    assert (live_report("en")["method"], live_report("zh")["method"], len(experts())) == ("default", "published", 4)


def test_a_training_that_dies_leaves_the_earlier_model_live(town, monkeypatch):
    train(Log())
    version = live_scorer().version
    monkeypatch.setattr(Expert.objects, "bulk_create", lambda experts: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train(Log())
    assert live_scorer().version == version


def test_editors_marks_train_the_next_model_and_fill_its_report(town, editor):
    train(Log())
    advert, notice = "Officials confirm MegaMattress prices were cut in {}", "no water on my street since {} o'clock"
    assert verdict(advert.format("Madrid")).is_news and not verdict(notice.format("nine")).is_news
    adverts = make_posts(*map(advert.format, ["Tokyo", "Ohio", "Kenya", "Paris", "Lima", "Oslo"]))
    notices = make_posts(*map(notice.format, ["one", "two", "six", "ten", "five", "four"]))
    NewsLabel.objects.bulk_create(
        NewsLabel(post=post, is_news=post in notices, editor=editor) for post in adverts + notices
    )
    train(Log())
    assert not verdict(advert.format("Madrid")).is_news and verdict(notice.format("nine")).is_news
    assert verdict(QUAKE).is_news and not verdict("omg i miss my cat so much").is_news
    table = live_report()["detection_marked"]
    assert (table["posts"], table["news"]) == (12, 6)
    assert table["systems"]["default"]["accuracy"] > table["systems"]["pa"]["accuracy"]


@METHODS
def test_ratings_replace_spread_when_the_admin_chooses_and_there_are_enough(town, editor, method):
    ExpertSettings(pk=1, importance_from="ratings").save()
    train(log := Log(), method)
    assert "Only 0 posts are rated" in log.text
    assert verdict(QUAKE).importance > verdict(FERRY).importance
    ImportanceRating.objects.bulk_create(
        ImportanceRating(post=post, editor=editor, value=5 if "ferry" in post.text else 1)
        for post in Post.objects.filter(account__verified=True)
    )
    train(Log(), method)
    assert verdict(QUAKE).importance < verdict(FERRY).importance
    assert live_report()["importance_from"] == "ratings"


def test_importance_is_fair_to_a_small_platform_and_follows_the_account_within_one(town):
    add_outlet("island_news", reports(60), reach=1, platform="mastodon")
    train(Log())
    small, big = verdict(QUAKE, author="harbour_news"), verdict(QUAKE, author="valley_daily")
    island = verdict(QUAKE, author="island_news", platform="mastodon")
    assert island.value < small.value < big.value
    assert small.importance < island.importance < big.importance
    assert island.importance > verdict(FERRY, author="valley_daily").importance


def test_an_outlet_below_the_cut_has_its_own_level(town):
    add_outlet("gossip_daily", chatter(60), reach=5000)
    train(Log())
    assert "gossip_daily" not in experts()
    assert verdict(FERRY, author="gossip_daily").value > 10 * verdict(FERRY, author="valley_daily").value


def test_the_report_compares_the_papers_methods_on_later_posts(town):
    train(Log())
    detection, sorting = live_report()["detection_later"], live_report()["sorting_later"]
    assert (detection["posts"], sorting["posts"]) == (24 + 20, 24)
    assert {name: figures["f1"] for name, figures in detection["systems"].items()} == dict.fromkeys(
        ["single", "majority", "pa", "default"], 1
    )
    within = {name: figures["within"] for name, figures in sorting["systems"].items()}
    assert min(within["default"], within["bav"], within["words"]) > max(within["random"], 0.4)
