"""The four grades, as editors read them."""

from typing import NamedTuple


class Level(NamedTuple):
    grade: int
    name: str
    meaning: str


SCALE = (
    Level(0, "Unrelated", "Neither text nor link is about this event, even if the words match."),
    Level(1, "Marginal", "Touches the event but tells you little: a bare reaction, or mixed with other matters."),
    Level(
        2, "Relevant", "Mostly about the event, with some facts in the text or link. May be partly opinion or wrong."
    ),
    Level(
        3, "Informative", "Text and link are wholly about the event, look accurate, and add something worth knowing."
    ),
)
GRADES = range(len(SCALE))
