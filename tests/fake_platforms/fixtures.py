"""Import these into a conftest.py."""

import threading
import time
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db.models import F

from judging.sources import stream
from judging.sources.connections import save_keys
from judging.sources.models import Connection, Fetch, Recheck
from tests.fake_platforms.bluesky import FakeBluesky
from tests.fake_platforms.mastodon import FakeMastodon
from tests.fake_platforms.x import TOKEN, FakeX
from twitrank.core.backoff import Backoff
from twitrank.jobs.models import Job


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
    monkeypatch.setattr("twitrank.platforms.x.client.SEARCH_LAG", timedelta(0))
    monkeypatch.setattr("twitrank.platforms.bluesky.client.SEARCH_LAG", timedelta(0))


@pytest.fixture
def bluesky(db, settings, fake_bluesky):
    """The site, pointed at the stand-in, with no login."""
    settings.ALLOW_PRIVATE_ADDRESSES = True
    settings.BLUESKY_API_URL = settings.BLUESKY_LOGIN_URL = fake_bluesky.url
    settings.BLUESKY_STREAM_URL = fake_bluesky.stream.url
    return fake_bluesky


@pytest.fixture
def mastodon(db, settings, fake_mastodon):
    settings.ALLOW_PRIVATE_ADDRESSES, settings.MASTODON_URL = True, fake_mastodon.url
    return fake_mastodon


@pytest.fixture
def x(db, settings, fake_x):
    """With a key, and no budget."""
    settings.ALLOW_PRIVATE_ADDRESSES, settings.X_API_URL = True, fake_x.url
    save_keys("x", {"bearer_token": TOKEN})
    return fake_x


@pytest.fixture
def later(run_jobs):
    """Runs the jobs as if this much time had passed for everything that is scheduled."""

    def run(**span):
        for model, field in (
            (Job, "next_run_at"),
            (Fetch, "due_at"),
            (Recheck, "due_at"),
            (Connection, "paused_until"),
        ):
            model.objects.update(**{field: F(field) - timedelta(**span)})
        return run_jobs()

    return run


@pytest.fixture
def streaming(transactional_db, bluesky, monkeypatch):
    """`with streaming():` reads the stream in a thread, as the schedule does, only more briskly."""
    for name in ("BATCH_SECONDS", "REVIEW_SECONDS"):
        monkeypatch.setattr(stream, name, 0.05)
    monkeypatch.setattr(stream, "BACKOFF", Backoff(timedelta(seconds=0.05), timedelta(seconds=0.05)))

    @contextmanager
    def reading():
        stop = threading.Event()
        thread = threading.Thread(target=stream.run, args=["bluesky", stop])
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    return reading


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
