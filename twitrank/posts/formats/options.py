"""What the person who imports a table can say about it. A file in a known format needs none of this."""

from datetime import tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Struct

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext


class ReadOptions(Struct, kw_only=True):
    columns: dict[str, str] = {}  # a post's field, and the column that holds it; "" leaves the field unknown
    platform: str = ""  # for rows that state none
    time_zone: str = ""  # for times that state none
    day_first: bool | None = None  # for dates such as 01/02/2024

    def zone(self) -> tzinfo | None:
        try:
            return ZoneInfo(self.time_zone) if self.time_zone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise UserError(
                gettext("{time_zone!r} is not a time zone; write one such as Europe/London.", time_zone=self.time_zone)
            ) from None
