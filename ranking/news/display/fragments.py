"""HTML that is rendered once for all readers."""

import time
from typing import Any

from django.template.loader import render_to_string

from twitrank.core.caching import Cache

_FRAGMENTS_KEPT = 32


class Fragments:
    """For what a page shows: it keeps what templates make of it, which they know as `shown`."""

    def __post_init__(self) -> None:
        self._html: Cache[str] = Cache(size=_FRAGMENTS_KEPT)

    def html(self, template: str, **context: Any) -> str:
        """Shared by all who pass the same context, so the template gets no request, user or CSRF token."""
        key = (template, *context.items())
        return self._html.get(key, lambda: render_to_string(template, {"shown": self, **context}))


def this_minute() -> int:
    """For cache keys: "5 min ago" and the edge of a time span move even when the news does not."""
    return int(time.time() // 60)
