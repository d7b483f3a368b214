"""Pages of stories, kept in this process until any story changes.

Each request reads the revision, which changes in the same transaction as the story, so no process ever serves a
hidden story or an old mark. The minute is in the key as well, for "5 min ago" and the edge of a time span.
"""

import threading
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from ranking.news.models import NewsState
from ranking.news.reading.cards import Card, load_cards
from ranking.news.reading.choosing import choose
from ranking.news.reading.selection import Selection
from twitrank.posts.models import Account

_ARCHIVE_AGE = timedelta(days=1)
_one_at_a_time = threading.RLock()  # or every thread would make the same new edition


@dataclass
class Edition:
    selection: Selection
    revision: int
    cards: list[Card]
    has_more: bool
    held_back: list[Account]
    newest: datetime | None
    _html: dict[tuple[Any, ...], str] = field(default_factory=dict)

    @property
    def is_archive(self) -> bool:
        return self.newest is not None and self.newest < timezone.now() - _ARCHIVE_AGE

    def html(self, template: str, **context: Any) -> str:
        """Shared by all who pass the same context, so the template gets no request, user or CSRF token."""
        key = (template, *context.items())
        if key not in self._html:
            with _one_at_a_time:
                if key not in self._html:
                    self._html[key] = render_to_string(template, {"edition": self, **context})
        return self._html[key]


def current_edition(selection: Selection, state: NewsState | None = None) -> Edition:
    revision = (state or NewsState.current()).revision
    with _one_at_a_time:
        return _edition(selection, revision, int(time.time() // 60))


@lru_cache(maxsize=32)
def _edition(selection: Selection, revision: int, minute: int) -> Edition:
    choice = choose(selection)
    held_back = list(Account.objects.filter(pk__in=choice.held_back))
    return Edition(selection, revision, load_cards(choice.story_ids), choice.has_more, held_back, choice.newest)
