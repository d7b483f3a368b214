"""What every reader of judgments yields, and the checks that they share."""

import re
from datetime import datetime
from typing import Any

from msgspec import Struct, field

from judging.desk.scale import GRADES
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.problems import quoted
from twitrank.files.reading import Reading
from twitrank.files.values import is_unknown, parse_id
from twitrank.platforms.records import PostRecord
from twitrank.text.unicode import normalize

_PROBLEMS_SHOWN = 3
_WHOLE_NUMBER = re.compile(r"\+?(-?\d{1,9})(?:[.,]0+)?(?:e\+?0+)?")
_NUMBERED_CHOICE = re.compile(r"(\d)\s*[-–:)]\s*[^\W\d].*")


class FileQuery(Struct, kw_only=True):
    """A query. `details` holds the other fields of the model that the file gave."""

    line: int
    code: str
    words: str
    details: dict[str, Any] = field(default_factory=dict)
    assigned: list[str] = field(default_factory=list)


class Judgment(Struct, kw_only=True, gc=False):
    """One editor's answer or, without a `kind`, just a candidate. It names its query by code, by words, or by both."""

    line: int
    code: str = ""
    words: str = ""
    post_id: str
    platform: str = ""
    kind: str = ""
    grade: int | None = None
    decides: bool = False
    replaced: bool = False
    editor: str = ""
    model_labelled: bool = False
    at: datetime | None = None
    seconds: float | None = None
    note: str = ""
    source: str = ""
    counts: tuple[int | None, ...] | None = None
    post: PostRecord | None = None  # stored if no post has the id


class Problems:
    """Collects a file's bad rows, so that it is refused whole before anything is written."""

    def __init__(self, name: str) -> None:
        self.name, self._reading = name, Reading()

    def add(self, line: int, cause: object) -> None:
        self._reading.leave_out("", line, str(cause))

    def refuse_if_any(self) -> None:
        if causes := list(self._reading.left_out.values()):
            others = sum(cause.count for cause in causes[_PROBLEMS_SHOWN:])
            more = gettext("; and {others:,} more", others=others) if others else ""
            raise UserError(
                gettext(
                    "{name} was not imported: {causes}{more}.",
                    name=self.name,
                    causes="; ".join(map(str, causes[:_PROBLEMS_SHOWN])),
                    more=more,
                )
            )


class Scale(dict[str, int | None]):
    """A file's grades as ours, by their text. It raises ValueError for one that is neither mapped nor 0 to 3."""

    def __init__(self, mapping: str = "") -> None:
        """`mapping` is as an admin types it: "-2=0, 1=2, 2=3"."""
        self.mapped: dict[str, int] = {}
        for pair in filter(str.strip, re.split(r"[,;\n]", mapping)):
            theirs, _, ours = (part.strip() for part in pair.rpartition("="))
            if not theirs or ours not in map(str, GRADES):
                raise UserError(
                    gettext(
                        "{pair} maps no grade. Write the file's grade, = and 0 to 3: -2=0,1=2.",
                        pair=quoted(pair.strip()),
                    )
                )
            if self.mapped.setdefault(_spelling(theirs), int(ours)) != int(ours):
                raise UserError(gettext("The scale maps {theirs} to two different grades.", theirs=quoted(theirs)))

    def __missing__(self, cell: str) -> int | None:
        spelling = _spelling(cell)
        if spelling not in self.mapped and (choice := _NUMBERED_CHOICE.fullmatch(spelling)):
            spelling = choice[1]
        if spelling in self.mapped:
            self[cell] = self.mapped[spelling]
        elif spelling in map(str, GRADES):
            self[cell] = int(spelling)
        elif is_unknown(spelling):
            self[cell] = None
        else:
            raise ValueError(
                gettext("the grade {cell} is not 0, 1, 2 or 3 (map the scale, as in -2=0,1=2,2=3)", cell=quoted(cell))
            )
        return self[cell]


def _spelling(grade: str) -> str:
    text = normalize("NFKC", grade).strip().casefold().replace("−", "-")
    number = _WHOLE_NUMBER.fullmatch(text)
    return str(int(number[1])) if number else text


def folded(name: str) -> str:
    """What spellings that differ only in case, width or spacing have in common."""
    return " ".join(normalize("NFKC", name).casefold().split())


def query_code(cell: str) -> str:
    """TREC's formats split on spaces, so a query id has none."""
    return "_".join((parse_id(cell) or cell).split())
