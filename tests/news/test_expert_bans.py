import pytest

from judging.feeds.models import Headline
from judging.sources.models import Fetch
from ranking.news.models import Expert
from ranking.news.scorer import live_scorer
from ranking.news.training.pins_and_bans import choose, find_account
from ranking.news.training.trainer import train
from ranking.registry.models import ModelVersion
from tests.news.town import Log, add_town
from twitrank.core.errors import UserError


@pytest.fixture(autouse=True)
def trained(db, tmp_path):
    add_town(tmp_path, platform="x")
    train(Log(), "published")


def ban(*handles):
    choose(list(map(find_account, handles)), pinned=False)


def live_experts():
    return set(Expert.objects.filter(version__live=True).values_list("account__handle", flat=True))


def test_banning_every_expert_withdraws_the_model_at_the_next_training(as_admin):
    ban("harbour_news", "valley_daily")
    assert "Banned, but still an expert of the live model" in as_admin.get("/experts/").text
    assert Fetch.objects.filter(for_expert=True).count() == 2
    with pytest.raises(UserError, match=r"No profile is that of a news outlet.*English model is withdrawn.*harbour"):
        train(Log(), "published")
    assert live_scorer().version is None
    assert not Fetch.objects.filter(for_expert=True).exists()


@pytest.mark.parametrize("chinese_can_be_trained", [True, False])
def test_a_language_keeps_its_earlier_model_only_if_no_expert_of_it_is_banned(tmp_path, chinese_can_be_trained):
    add_town(tmp_path, "zh")
    train(Log(), "published")
    ban("harbour_news", "valley_daily")
    if not chinese_can_be_trained:
        Headline.objects.filter(language="zh").delete()
    assert "English model is withdrawn" in train(Log(), "published")
    assert (list(live_scorer().trained), live_experts()) == (["zh"], {"港城新闻", "山谷晚报"})


def test_a_failed_training_leaves_the_model_if_the_banned_account_is_no_expert():
    ban("resident_1")
    Headline.objects.all().delete()
    with pytest.raises(UserError, match="headlines"):
        train(Log(), "published")
    assert live_experts() == {"harbour_news", "valley_daily"}


def test_a_rollback_to_a_banned_expert_is_refused_until_the_ban_is_lifted(as_admin):
    address = f"/models/{live_scorer().version}/live/"
    ban("harbour_news")
    train(Log(), "published")
    assert "which an admin has banned" in as_admin.post(address, follow=True).text
    assert live_experts() == {"valley_daily"}
    choose([find_account("harbour_news")], pinned=None)
    as_admin.post(address)
    assert live_experts() == {"harbour_news", "valley_daily"}


def test_an_account_that_is_banned_during_a_training_does_not_go_live_with_it():
    class BansAtTheEnd(Log):
        def report(self, done, total=None, message=""):
            if message == "Saving":
                ban("harbour_news")

    with pytest.raises(UserError, match="harbour_news, which an admin has banned"):
        train(BansAtTheEnd(), "published")
    assert ModelVersion.objects.count() == 1
