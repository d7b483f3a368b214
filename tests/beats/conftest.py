from datetime import timedelta

import pytest
from django.utils import timezone

from ranking.beats.models import Beat
from ranking.inbox.models import Message
from tests.factories import NOON, make_posts
from tests.news.newsroom import newsroom_fixture  # noqa: F401


@pytest.fixture
def clock(time_machine):
    """Stands at noon, until a test moves it on."""
    time_machine.move_to(NOON, tick=False)
    return time_machine


class Desk:
    """A site whose jobs run as posts come in, and whose reader has a beat on Texas."""

    def __init__(self, clock, run_jobs, reader):
        self.clock, self.run_jobs, self._last_read = clock, run_jobs, 0
        self.beat = Beat.objects.create(name="Texas", owner=reader, places="Texas")

    def change(self, **fields):
        for name, value in fields.items():
            setattr(self.beat, name, value)
        self.beat.save()

    def store(self, text, author="wire", **fields):
        """The wire is widely followed, so its word is enough."""
        self.clock.shift(1)
        defaults = {"created_at": timezone.now(), "followers": 500_000 if author == "wire" else 50}
        return make_posts(text, author=author, **defaults | fields)[0]

    def post(self, text, author="wire", **fields):
        post = self.store(text, author, **fields)
        self.run_jobs()
        return post

    def wait(self, **span):
        self.clock.shift(timedelta(**span))
        self.run_jobs()

    def messages(self):
        """Those that were sent since the last call, each as its items' texts."""
        self.run_jobs()
        messages = list(Message.objects.filter(pk__gt=self._last_read).order_by("pk"))
        self._last_read = max([self._last_read, *(message.pk for message in messages)])
        return [[item.text for item in message.items.all()] for message in messages]


@pytest.fixture
def desk(newsroom, clock, run_jobs, reader):
    return Desk(clock, run_jobs, reader)
