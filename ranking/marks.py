"""How search learns what editors said of a post's story, although neither search nor news imports the other."""

from collections.abc import Collection
from typing import NamedTuple

from django.dispatch import Signal


class Mark(NamedTuple):
    standing: str  # "confirmed", "disputed" or "false"
    address: str  # of the story's page; empty while the story is hidden


# Sent with the `keys` of posts that are about to be shown. Each receiver returns a Mark by key for those that have one.
marks_wanted = Signal()


def marks_of(keys: Collection[int]) -> dict[int, Mark]:
    return {key: mark for _, marks in marks_wanted.send(None, keys=keys) for key, mark in marks.items()}
