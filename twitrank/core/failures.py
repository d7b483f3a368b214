"""Puts what went wrong into one line, for commands, jobs and pages alike."""

import errno

from django.db import DataError, InterfaceError, OperationalError

from twitrank.core.errors import UserError
from twitrank.core.logs import without_secrets
from twitrank.core.translation import gettext


class SiteRestored(Exception):
    """Not a UserError, which work may record and then carry on."""

    def __init__(self) -> None:
        super().__init__(gettext("The site was restored from a backup meanwhile, so this was stopped. Start it again."))


class DamagedDatabase(UserError):
    def __init__(self, sign: str) -> None:
        remedy = gettext("Run `twitrank restore` with the latest backup: it keeps the damaged file aside.")
        super().__init__(gettext("The database file is damaged ({sign}). {remedy}", sign=sign, remedy=remedy))


def is_damage(error: BaseException) -> bool:
    """SQLite has met a page that is not as it wrote it."""
    return _sqlite_error_name(error).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _sqlite_error_name(error: BaseException) -> str:
    return getattr(error.__cause__, "sqlite_errorname", "")


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    # SQLite reports a write that the system cut short as an I/O error.
    signs = ("disk is full", "No space left", "disk I/O error")
    return isinstance(error, OperationalError) and any(sign in str(error) for sign in signs)


def is_outage(error: BaseException) -> bool:
    """The database was out of reach or busy, so the same work may succeed in a moment."""
    if _sqlite_error_name(error) == "SQLITE_ERROR":  # a wrong statement, in the same class
        return False
    return isinstance(error, OperationalError | InterfaceError) and not is_disk_full(error)


def is_unstorable(error: BaseException) -> bool:
    """A NUL character or a number past 64 bits has reached the database."""
    signs = ("NUL (0x00)", "out of range", "too large to convert to SQLite")
    return isinstance(error, DataError | OverflowError) and any(sign in str(error) for sign in signs)


def plain_cause(error: BaseException) -> str | None:
    """None where the error is a fault in TwitRank, which needs its traceback."""
    if isinstance(error, UserError | SiteRestored):
        return str(error)
    if is_damage(error):
        return str(DamagedDatabase(str(error)))
    if is_disk_full(error):
        return gettext(
            "The disk is full or cannot be written. What was saved before is intact: free some space and try again."
        )
    if is_outage(error):
        return gettext(
            "The database did not answer: {cause}",
            cause=without_secrets(" ".join(str(error).split())),
        )
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return gettext("The machine ran out of memory.")
    return None
