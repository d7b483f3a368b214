"""All the outlets, for the filter. Finding them reads every verified account, so they are kept for a while."""

import time

from ranking.news.models import ExpertChoice
from ranking.news.outlets import outlets_among
from twitrank.core.caching import Cache
from twitrank.posts.models import Account

_SECONDS_KEPT = 60

_outlets: Cache[tuple[frozenset[int], float]] = Cache(serve_stale=True)


def all_outlets() -> frozenset[int]:
    """An admin's pin or ban counts at once."""
    choices = frozenset(ExpertChoice.objects.values_list("account", "pinned"))
    return _outlets.get(
        choices,
        lambda: (frozenset(outlets_among(Account.objects.all())), time.monotonic()),
        lambda kept: bool(kept[0]) and time.monotonic() - kept[1] < _SECONDS_KEPT,
    )[0]
