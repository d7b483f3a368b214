"""Stories as they stood at the end of an earlier day."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Protocol

from ranking.news import stories


class _Story(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def posts(self) -> int: ...
    @property
    def last_at(self) -> datetime: ...


def totals_until(end: datetime | None, known: Iterable[_Story]) -> dict[int, dict[str, Any]]:
    """Of the stories that went on after `end`, the fields that their reports gave until then."""
    if end is None:
        return {}
    members = stories.members_of({story.id: story.posts for story in known if story.last_at > end})
    earlier = {story: [member for member in found if member.posted_at <= end] for story, found in members.items()}
    return {story: stories.totals(found) for story, found in earlier.items() if found}
