"""Where the platforms are, what they charge, and keys given by environment. An empty address switches a part off."""

import os
from datetime import timedelta
from decimal import Decimal

from twitrank.platforms.capabilities import Api
from twitrank.platforms.registry import APIS
from twitrank.settings.environment import number, text


def _addresses(api: Api) -> dict[str, str]:
    return {
        endpoint.setting: os.environ.get(f"TWITRANK_{endpoint.setting}", endpoint.default).strip().rstrip("/")
        for endpoint in api.endpoints
    }


def _costs(platform: str, api: Api) -> dict[str, Decimal]:
    """In US dollars. The budget holds until an admin sets one on the Platforms page."""
    if not api.prices:
        return {}
    prefix = platform.upper()
    return {
        f"{prefix}_MONTHLY_BUDGET": number(f"TWITRANK_{prefix}_MONTHLY_BUDGET", "0", 0, 1_000_000),
        f"{prefix}_POST_PRICE": number(f"TWITRANK_{prefix}_POST_PRICE", str(api.prices.post), 0, 10),
        f"{prefix}_USER_PRICE": number(f"TWITRANK_{prefix}_USER_PRICE", str(api.prices.user), 0, 10),
    }


def _keys(platform: str, api: Api) -> dict[str, str]:
    names = [field.name for field in api.key_fields if field.kind != "server"]
    return {name: value for name in names if (value := text(f"TWITRANK_{platform}_{name}".upper()))}


# Each of these settings is named as its variable, without "TWITRANK_".
for _platform, _api in APIS.items():
    globals().update(_addresses(_api), **_costs(_platform, _api))

# The word KEYS in the name keeps Django's error pages from showing it.
PLATFORM_KEYS = {platform: _keys(platform, api) for platform, api in APIS.items()}

COUNTS_SETTLE_AFTER = timedelta(days=float(number("TWITRANK_SETTLE_DAYS", "2", 0, 365)))
POLL_INTERVAL = timedelta(minutes=float(number("TWITRANK_POLL_MINUTES", "5", 1, 1440)))
