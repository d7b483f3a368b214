"""Pages of stories, kept in this process until any story changes.

Each request reads the revision, which changes in the same transaction as the story, so no process ever serves a
hidden story or an old fact check. The minute is in the key as well, for "5 min ago" and the edge of a time span.
"""

import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from ranking.news.display.cards import StoryCard, load_cards
from ranking.news.display.selection import Selection
from ranking.news.display.top_stories import choose_page
from ranking.news.models import NewsState
from twitrank.core.caching import Cache
from twitrank.posts.models import Account

_ARCHIVE_AGE = timedelta(days=1)
_FRAGMENTS_KEPT = 32
_listings: Cache["Listing"] = Cache(size=32)


@dataclass
class Listing:
    selection: Selection
    revision: int
    cards: list[StoryCard]
    has_more: bool
    held_back: list[Account]
    newest: datetime | None
    _html: Cache[str] = field(default_factory=lambda: Cache(size=_FRAGMENTS_KEPT))

    @property
    def is_archive(self) -> bool:
        return self.newest is not None and self.newest < timezone.now() - _ARCHIVE_AGE

    def html(self, template: str, **context: Any) -> str:
        """Shared by all who pass the same context, so the template gets no request, user or CSRF token."""
        key = (template, *context.items())
        return self._html.get(key, lambda: render_to_string(template, {"listing": self, **context}))


def current_listing(selection: Selection, state: NewsState | None = None) -> Listing:
    revision = (state or NewsState.current()).revision
    return _listings.get((selection, revision, int(time.time() // 60)), lambda: _make_listing(selection, revision))


def _make_listing(selection: Selection, revision: int) -> Listing:
    page = choose_page(selection)
    held_back = list(Account.objects.filter(pk__in=page.held_back))
    return Listing(selection, revision, load_cards(page.story_ids), page.has_more, held_back, page.newest)
