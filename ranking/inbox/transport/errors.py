from datetime import datetime

from twitrank.core.errors import UserError


class Undelivered(UserError):
    """The service answered that it could not take this message just now."""


class Rejected(Undelivered):
    """The message, the address or its password is not accepted, and waiting is unlikely to change that."""


class Unavailable(Undelivered):
    """The service takes nothing at the moment: it is down, silent, or has asked for a pause."""

    def __init__(self, cause: str, until: datetime | None = None) -> None:
        super().__init__(cause)
        self.until = until
