"""Where the platforms are, what X charges, and keys given by environment. An empty address switches a part off."""

import os
from datetime import timedelta

from twitrank.settings.environment import number, text


def _address(name: str, default: str) -> str:
    return os.environ.get(f"TWITRANK_{name}", default).strip().rstrip("/")


def _given(platform: str, *names: str) -> dict[str, str]:
    return {name: value for name in names if (value := text(f"TWITRANK_{platform}_{name}".upper()))}


X_API_URL = _address("X_API_URL", "https://api.x.com")
BLUESKY_API_URL = _address("BLUESKY_API_URL", "https://public.api.bsky.app")
BLUESKY_LOGIN_URL = _address("BLUESKY_LOGIN_URL", "https://bsky.social")
BLUESKY_STREAM_URL = _address(
    "BLUESKY_STREAM_URL", "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
)
MASTODON_URL = _address("MASTODON_URL", "https://mastodon.social")

# The word KEYS in the name keeps Django's error pages from showing it.
PLATFORM_KEYS = {
    "x": _given("x", "bearer_token", "consumer_key", "consumer_secret", "access_token", "access_token_secret"),
    "bluesky": _given("bluesky", "handle", "app_password"),
    "mastodon": _given("mastodon", "access_token"),
}

# In US dollars. The budget holds until an admin sets one on the Sources page.
X_MONTHLY_BUDGET = number("TWITRANK_X_MONTHLY_BUDGET", "0", 0, 1_000_000)
X_POST_PRICE = number("TWITRANK_X_POST_PRICE", "0.005", 0, 10)
X_USER_PRICE = number("TWITRANK_X_USER_PRICE", "0.010", 0, 10)

COUNTS_SETTLE_AFTER = timedelta(days=float(number("TWITRANK_SETTLE_DAYS", "2", 0, 365)))
POLL_INTERVAL = timedelta(minutes=float(number("TWITRANK_POLL_MINUTES", "5", 1, 1440)))
