"""How readers say what they could not read."""

from msgspec import Struct

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext


class BadRow(Struct):
    """A row that was left out. Reading goes on with the next."""

    line: int
    cause: str
    file: str = ""

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.file, gettext("line {line}", line=self.line) if self.line else ""]))
        return f"{where}: {self.cause}"


class UnreadableValue(ValueError):
    """A count, a time or the like that cannot be read. `cause` is what follows the value in the message."""

    def __init__(self, cell: str, cause: str) -> None:
        super().__init__(f"{quoted(cell)} {cause}")
        self.cell = cell


class UnreadableFile(UserError):
    """The file, or the rest of it, cannot be read."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.cause = cause


class OtherContent(UnreadableFile):
    """The file holds something other than what was looked for."""


def quoted(value: object) -> str:
    """A value as a message shows it: short, and on one line."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:60]}…")
