import pytest

from ranking.news.models import ExpertChoice
from ranking.news.outlets import outlets_among
from tests.factories import make_post
from tests.news.newsroom import newsroom_fixture as newsroom_fixture
from tests.news.newsroom import unrelated
from twitrank.posts.models import Account

pytestmark = pytest.mark.django_db
OUTLET = {"author": "karsholm", "author_name": "Karsholm Times", "author_verified": True, "followers": 50_000}


def is_outlet(post):
    return post.account_id in outlets_among(Account.objects.all())


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, True),
        ({"author_verified": False}, False),
        ({"followers": 12}, False),
        ({"author_name": "Karsholm Rovers"}, False),
        ({"author_description": "A parody"}, False),
        ({"author_verified": None, "platform": "bluesky", "author": "karsholm.example"}, True),
        ({"author_verified": None, "platform": "bluesky", "author": "karsholm.bsky.social"}, False),
    ],
)
def test_an_outlet_is_verified_followed_and_says_that_it_brings_news(changes, expected):
    assert is_outlet(make_post(**OUTLET | changes)) is expected


def test_an_admins_choice_comes_first():
    banned, pinned = make_post(**OUTLET), make_post(author="village_crier")
    ExpertChoice.objects.create(account=banned.account, pinned=False)
    ExpertChoice.objects.create(account=pinned.account, pinned=True)
    assert (is_outlet(banned), is_outlet(pinned)) == (False, True)


def test_a_verified_account_that_keeps_bringing_news_need_not_say_so(newsroom):
    profile = OUTLET | {"author_name": "KRS"}
    [post, *_] = newsroom.publish(*map(unrelated, range(19)), **profile)
    assert not is_outlet(post)
    newsroom.publish(unrelated(19), **profile)
    assert is_outlet(post)
