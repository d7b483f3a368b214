import pytest

from ranking.news.models import ExpertChoice
from tests.factories import make_post, make_posts
from tests.posts.pictures.hosts import packed
from twitrank.posts.index import sqlite


@pytest.fixture
def found(as_reader):
    def texts(q, **more):
        return {result["text"] for result in as_reader.get("/api/search", {"q": q, **more}).json()["results"]}

    return texts


@pytest.mark.parametrize("few_posts", [0, 100])
@pytest.mark.parametrize("order", ["ranked", "newest"])
def test_from_names_accounts(found, monkeypatch, order, few_posts):
    monkeypatch.setattr(sqlite, "_FEW_POSTS", few_posts)
    make_posts("ferry delayed", "bakery opens", author="Ann_Lee")
    make_post("ferry sold", author="bo.example.social", platform="bluesky")
    make_post("ferry painted", author="港口日报", platform="weibo")
    make_post("ferry seen", author="")
    expected = {
        "from:ann_lee": {"ferry delayed", "bakery opens"},
        "FROM:@Ann_Lee, ferry": {"ferry delayed"},
        "from:ann_lee -ferry": {"bakery opens"},
        "ferry from:bo.example.social from：港口日报": {"ferry sold", "ferry painted"},
        "ferry -from:ann_lee": {"ferry sold", "ferry painted", "ferry seen"},
        "ferry from:nobody": set(),
        "-from:ann_lee": set(),
    }
    assert {typed: found(typed, order=order) for typed in expected} == expected
    assert found("from:ann_lee", order=order, platform="weibo") == set()


def test_the_page_says_when_there_is_no_such_account(as_reader):
    make_post()
    assert "@nobody" in as_reader.get("/search/", {"q": "from:nobody"}).text


def test_the_filters_are_cleared_together(as_reader):
    make_post()
    page = as_reader.get("/search/?q=river&links=1&order=newest&platform=x&before=5&page=2").text
    assert '<a href="?q=river&amp;order=newest">Clear filters</a>' in page


def test_pictures_and_links(found):
    pictures = {"ferry one pic.twitter.com/abc", "ferry two https://x.com/a/status/1/photo/1", "ferry 三 [组图共3张]"}
    make_posts(*pictures, "ferry four", "ferry five https://example.org/photo/5")
    make_post("ferry six", link="https://example.org/six")
    make_post("ferry seven https://t.co/a", link="https://twitter.com/a/status/2/photo/1")
    make_post("ferry eight", pictures=packed("https://example.org/8.jpg"))
    assert found("ferry", pictures=1) == pictures | {"ferry seven https://t.co/a", "ferry eight"}
    assert found("ferry", links=1) == {"ferry five https://example.org/photo/5", "ferry six"}
    assert len(found("ferry", links=0, pictures="false")) == 8


def test_outlets_follow_an_admins_choice_at_once(found):
    profile = {"author_verified": True, "followers": 50_000}
    make_post("ferry delayed", author="harbour", author_description="Local news", **profile)
    fan = make_post("ferry is great", author="singer", author_description="Songs", **profile)
    assert found("ferry", outlets=1) == {"ferry delayed"}
    assert found("from:singer", outlets=1) == set()
    ExpertChoice.objects.create(account=fan.account, pinned=True)
    assert found("ferry", outlets=1) == {"ferry delayed", "ferry is great"}


@pytest.mark.parametrize("bad", [{"links": "maybe"}, {"before": "yesterday"}, {"before": 2**63}])
def test_a_bad_filter_is_named(as_reader, bad):
    response = as_reader.get("/api/search", {"q": "ferry", **bad})
    assert response.status_code == 400
    assert f"{next(iter(bad))}:" in response.text
    assert as_reader.get("/search/", {"q": "ferry", **bad}).status_code == 400
