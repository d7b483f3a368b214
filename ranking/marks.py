"""How search learns what editors said of a post's story, although neither search nor news imports the other."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.dispatch import Signal


class Mark(NamedTuple):
    fact_check: str  # "confirmed", "disputed" or "false"
    address: str  # of the story's page; empty while the story is hidden or has no posts
    quoted: bool = False  # the story is that of a post which this one quotes


# Sent with the `keys` of posts that are about to be shown. Each receiver returns a Mark by key for those that have one.
marks_wanted = Signal()


def marks_of(keys: Collection[int]) -> dict[int, Mark]:
    answers: list[tuple[Any, Any]] = marks_wanted.send(None, keys=keys)
    return {key: mark for _, marks in answers for key, mark in marks.items()}
