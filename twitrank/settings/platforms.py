"""Where the platforms are, what X charges, and keys given by environment. An empty address switches a part off."""

from datetime import timedelta
from decimal import Decimal

import environ

_env = environ.Env()
_env.prefix = "TWITRANK_"


def _address(name: str, default: str) -> str:
    return _env.str(name, default).strip().rstrip("/")


def _given(platform: str, *names: str) -> dict[str, str]:
    return {name: value for name in names if (value := _env.str(f"{platform}_{name}".upper(), "").strip())}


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
X_MONTHLY_BUDGET = Decimal(_env.str("X_MONTHLY_BUDGET", "0"))
X_POST_PRICE = Decimal(_env.str("X_POST_PRICE", "0.005"))
X_USER_PRICE = Decimal(_env.str("X_USER_PRICE", "0.010"))

COUNTS_SETTLE_AFTER = timedelta(days=_env.float("SETTLE_DAYS", 2))
POLL_INTERVAL = timedelta(minutes=max(_env.float("POLL_MINUTES", 5), 1))
