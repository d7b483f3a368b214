"""Values from the environment. A wrong one is refused by name, and an empty one counts as unset."""

import os
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import TypeVar

from twitrank.core.errors import UserError

T = TypeVar("T")

_SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def parsed(name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    """The cause never quotes the value, which may hold a password."""
    try:
        return parse(text(name, default))
    except (ValueError, LookupError, ArithmeticError, OSError) as error:
        raise UserError(f"{name} must be {expected}.") from error


def switch(name: str, default: str = "0") -> bool:
    return parsed(name, default, lambda value: _SWITCH[value.lower()], "1 or 0")


def one_of(name: str, default: str, choices: Collection[str]) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}
    return parsed(name, default, lambda value: by_lower_case[value.lower()], f"one of {', '.join(choices)}")


def number(name: str, default: str, least: int, most: int) -> Decimal:
    def within_bounds(value: str) -> Decimal:
        if not least <= Decimal(value) <= most:
            raise ValueError(value)
        return Decimal(value)

    return parsed(name, default, within_bounds, f"a number from {least:,} to {most:,}")
