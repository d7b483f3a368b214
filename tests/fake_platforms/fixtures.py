"""Import these into a conftest.py."""

from datetime import timedelta

import pytest

from tests.fake_platforms.bluesky import FakeBluesky
from tests.fake_platforms.mastodon import FakeMastodon
from tests.fake_platforms.x import FakeX


@pytest.fixture
def fake_x():
    with FakeX().running() as service:
        yield service


@pytest.fixture
def fake_bluesky():
    with FakeBluesky().running() as service:
        yield service


@pytest.fixture
def fake_mastodon():
    with FakeMastodon().running() as service:
        yield service


@pytest.fixture
def no_search_lag(monkeypatch, fake_x):
    """Search sees a post at once, where the real ones take half a minute."""
    fake_x.lag = timedelta(0)
    monkeypatch.setattr("twitrank.posts.platforms.x.SEARCH_LAG", timedelta(0))
    monkeypatch.setattr("twitrank.posts.platforms.bluesky.SEARCH_LAG", timedelta(0))
