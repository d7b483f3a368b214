"""Pages of stories, kept in this process until any story changes.

Each request reads the revision, which changes in the same transaction as the story, so no process ever serves a
hidden story or an old mark. The minute is in the key as well, for "5 min ago" and the edge of a time span.
"""

import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from ranking.news.models import NewsState
from ranking.news.reading.cards import Card, load_cards
from ranking.news.reading.choosing import choose
from ranking.news.reading.selection import Selection
from twitrank.core.caching import Cache
from twitrank.posts.models import Account

_ARCHIVE_AGE = timedelta(days=1)
_FRAGMENTS_KEPT = 32
_editions: Cache["Edition"] = Cache(size=32)


@dataclass
class Edition:
    selection: Selection
    revision: int
    cards: list[Card]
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
        return self._html.get(key, lambda: render_to_string(template, {"edition": self, **context}))


def current_edition(selection: Selection, state: NewsState | None = None) -> Edition:
    revision = (state or NewsState.current()).revision
    return _editions.get((selection, revision, int(time.time() // 60)), lambda: _make_edition(selection, revision))


def _make_edition(selection: Selection, revision: int) -> Edition:
    choice = choose(selection)
    held_back = list(Account.objects.filter(pk__in=choice.held_back))
    return Edition(selection, revision, load_cards(choice.story_ids), choice.has_more, held_back, choice.newest)
