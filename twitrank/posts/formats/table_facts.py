"""What a row cannot tell by itself, and the reading of its times, which depends on that."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Any

from twitrank.files import dates
from twitrank.posts.formats import identity
from twitrank.posts.formats.known_formats import formats_for


@dataclass
class TableFacts:
    """What holds for all the rows, or for the few hundred in hand."""

    lose: Callable[[int, str], None]  # is told the line and the cause where a field cannot be read
    platform: str = ""  # as the person who imports, or the tool's layout, says
    likely_platform: str = ""  # as the ids of other rows, or the names of the columns, suggest
    ids_show_platform: bool = False  # all that were looked at, so the others need not be
    zone: tzinfo | None = None
    day_first: bool | None = None
    ids_rounded: bool = False
    id_letter: str = ""  # which a tool has put before every id, however short

    def created_at(self, found: dict[str, Any], is_own: bool) -> datetime | None:
        cell, platform = found.get("created_at"), found["platform"]
        try:
            stated = dates.parse_stated_time(cell, self.day_first) if cell else None
        except ValueError:
            if made := identity.time_of_id(platform, found["id"]):
                return made
            raise
        if stated and stated.tzinfo and is_own:
            return stated
        made = identity.time_of_id(platform, found["id"])
        if stated is None:
            return made
        return identity.corrected_time(self._aware(stated, platform), bool(stated.tzinfo), made, platform)

    def counts_at(self, found: dict[str, Any], is_own: bool) -> datetime | None:
        cell = found.get("counts_at")
        stated = dates.parse_stated_time(cell, self.day_first) if cell else None
        return stated and self._aware(stated, "" if is_own else found["platform"])

    def _aware(self, time: datetime, platform: str) -> datetime:
        return time if time.tzinfo else time.replace(tzinfo=self.zone or formats_for(platform).zone or UTC)
