"""Why a platform gave nothing. The class says what to do next, and the message tells the admin."""

from datetime import UTC, datetime, timedelta

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext


class PlatformError(UserError):
    pass


class Rejected(PlatformError):
    """This one request cannot work, such as the timeline of a closed account. Others still can."""


class Outage(PlatformError):
    """The platform is down or out of reach. Try again later."""


class CursorTooOld(Outage):
    """A stream keeps only its latest hours."""


class RateLimited(PlatformError):
    def __init__(self, platform: str, reset: datetime | None) -> None:
        now = datetime.now(UTC)
        # The server's clock may differ from ours: never come back at once, and never stay away for days.
        self.until = min(max(reset or now + timedelta(minutes=5), now + timedelta(seconds=1)), now + timedelta(days=1))
        super().__init__(
            gettext("{platform}'s rate limit is used up until {until:%H:%M} UTC.", platform=platform, until=self.until)
        )


class NeedsAdmin(PlatformError):
    """Every request would fail the same way, so make none until an admin has acted."""


class BadKey(NeedsAdmin):
    pass


class BadLogin(BadKey, Rejected):
    """A key that only some requests need, so the others go on."""


class NoCredit(NeedsAdmin):
    pass


class OverBudget(PlatformError):
    """Our own monthly budget does not cover the smallest request."""
