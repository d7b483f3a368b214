"""The real clients, pointed at the stand-ins."""

import json
from decimal import Decimal

from tests.fake_platforms import bluesky, mastodon, x
from twitrank.core.http import guarded_session
from twitrank.platforms.client import Access
from twitrank.platforms.costs import Prices
from twitrank.platforms.errors import OverBudget
from twitrank.platforms.registry import APIS

PRICES = Prices(post=Decimal("0.005"), user=Decimal("0.010"))
KEYS = {
    "x": {"bearer_token": x.TOKEN},
    "bluesky": {"handle": bluesky.HANDLE, "app_password": bluesky.PASSWORD},
    "mastodon": {"access_token": mastodon.TOKEN},
}


class Purse:
    prices = PRICES

    def __init__(self, dollars="1000"):
        self.dollars = Decimal(dollars)

    def left(self):
        return self.dollars

    def reserve(self, dollars):
        if dollars > self.dollars:
            raise OverBudget("The budget is used up.")
        self.dollars -= dollars

    def release(self, dollars):
        self.dollars += dollars


def client_of(name, service, keys=None, budget=None, allow_private=True):
    session, keys = guarded_session(allow_private=allow_private), dict(KEYS[name]) if keys is None else keys
    return APIS[name].client(Access(session, service.url, service.url, keys, keys.update, budget or Purse()))


def read_all(client, subject, cursor=None, limit=20):
    """The ids of one round, and its last cursor. The cursor passes through JSON, as it does between jobs."""
    ids, cursor = [], cursor or {}
    for _ in range(100):
        page = client.follow(subject, cursor, limit)
        ids += [post.id for post in page.posts]
        cursor = json.loads(json.dumps(page.cursor))
        if not page.more:
            return ids, cursor
    raise AssertionError("the pages never end")


def ids_of(messages):
    return sorted(message.id for message in messages)
