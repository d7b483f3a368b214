"""Reads an object of a platform's own JSON, in which any key may hold anything."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

import msgspec

from twitrank.core.translation import gettext
from twitrank.files import limits, values
from twitrank.files.json_values import Json
from twitrank.files.problems import BadRow, UnreadableValue
from twitrank.platforms.records import Record

MALFORMED = (KeyError, IndexError, TypeError, AttributeError, OverflowError, RecursionError)

_MOST_LOST = 100  # values in one object, since each means reading it again


def read_object(
    records: Callable[[Json], Iterable[Record]], value: Json, line: int, lose: Callable[[int, str], None]
) -> list[Record | BadRow]:
    """A count or a time that cannot be read is taken out, and the object read again."""
    read: list[Record | BadRow] = []
    try:
        for _ in range(_MOST_LOST):
            read.clear()
            try:
                read.extend(_checked(record, line) for record in records(value))
                return read
            except UnreadableValue as error:
                keys: list[str] = []
                value = _without(value, error.cell, keys)
                if not keys:
                    raise
                lose(line, f"{keys[0]}: {error}")
        cause = gettext("more than {limit} of its values cannot be read", limit=_MOST_LOST)
    except ValueError as error:
        cause = str(error)
    except MALFORMED as error:
        missing = (
            gettext("it lacks {error}", error=error)
            if isinstance(error, KeyError)
            else gettext("a value is of the wrong kind")
        )
        cause = gettext("it is not a whole post: {missing}", missing=missing)
    return [*read, BadRow(line, cause)]


def _without(value: Any, cell: str, keys: list[str]) -> Any:
    """A copy with None in place of this value. `keys` gets the names under which it stood."""
    if isinstance(value, list):
        return [_without(each, cell, keys) for each in value]
    if not isinstance(value, dict):
        return value
    found = [key for key, each in value.items() if isinstance(each, str | float) and str(each).strip() == cell.strip()]
    found = [key for key in found if "text" not in key]
    keys += found
    return {key: None if key in found else _without(each, cell, keys) for key, each in value.items()}


def _checked(record: Record, line: int) -> Record | BadRow:
    """A record does not check what it is given."""
    try:
        fields = msgspec.convert(msgspec.structs.asdict(record), type(record))
    except msgspec.ValidationError as error:
        return BadRow(line, gettext("a value is of the wrong kind ({error})", error=error))
    for name, value in msgspec.structs.asdict(fields).items():
        if type(value) is int and not 0 <= value <= values.MAX_COUNT:
            setattr(record, name, None)  # some servers say -1 for a hidden count
        elif name == "id" and len(value) > limits.MAX_ID:
            return BadRow(line, gettext("its id is longer than {limit} characters", limit=limits.MAX_ID))
        elif name == "text" and len(value) > limits.MAX_TEXT:
            return BadRow(line, limits.TEXT_TOO_LONG)
        elif isinstance(value, datetime) and not 1970 <= value.year < 2200:
            return BadRow(
                line, gettext("{name}: {given:%Y-%m-%d} is not between 1970 and 2199", name=name, given=value)
            )
    return record
