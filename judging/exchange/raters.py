"""Finds the raters of a table that has a column of grades for each, as Quepid's books have."""

import re
from collections.abc import Collection, Sequence

from twitrank.files.tables import RawRow, column_key
from twitrank.files.values import is_unknown
from twitrank.posts.formats.column_names import fields_named

_RATER = re.compile("rater|annotator|assessor|judge|coder|editor|grade|label|rating|relevance")
_NO_RATER = re.compile(
    r"(?:rank|position|pos|index|row|page|fold|iter(?:ation)?|q0|score|count|total|mean|median|average|avg|consensus"
    r"|majority|final\w*|agreement|unnamed\d*|)"
)
_SMALL_NUMBER = re.compile(r"[+-]?(?:\d|10)(?:[.,]0+)?(?:[eE]\+?0+)?")


def rater_columns(rows: Sequence[RawRow], known: Collection[str], has_text: bool) -> list[str]:
    """`known` has the keys of the table's other columns. Beside a post's text, only a telling name makes a rater."""
    cells: dict[str, list[str]] = {}
    for row in rows:
        for name, cell in zip(row.header, row.cells, strict=False):
            cells.setdefault(name, []).extend([] if is_unknown(cell.strip()) else [cell.strip()])
    raters = []
    for name, grades in cells.items():
        key = column_key(name)
        if key in known or _NO_RATER.fullmatch(key) or fields_named(name):
            continue
        are_numbers = sum(bool(_SMALL_NUMBER.fullmatch(grade)) for grade in grades) >= len(grades) / 3
        are_choices = len(set(grades)) <= 10 and all(len(grade) < 30 for grade in grades)
        if (are_numbers or are_choices) if _RATER.search(key) else (are_numbers and not has_text):
            raters.append(name)
    # One column with an unknown name is likelier the grade than a person, unless the table is Quepid's.
    is_unclear = len(raters) == 1 and "docid" not in cells and not _RATER.search(column_key(raters[0]))
    return raters if any(cells[name] for name in raters) and not is_unclear else []
