"""A table of results, described once for the page, the terminal, CSV and LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len

from twitrank.core.translation import gettext
from twitrank.files.spreadsheet import csv_pieces, safe_cell

SIGNIFICANT = 0.05
UNKNOWN = "–"
_CSV_DIGITS = 6
# What each part of a figure adds to the name of its column in CSV.
_CSV_PARTS = {"value": "", "low": " low", "high": " high", "p": " p (Holm)", "uncorrected_p": " p"}


def p_text(p: float | None) -> str:
    return "" if p is None else "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


@dataclass(frozen=True)
class Figure:
    """A measured value. `low` and `high` bound its 95% interval, and `p` is corrected for multiple tests."""

    value: float | None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    uncorrected_p: float | None = None
    spec: str = ".3f"

    def __str__(self) -> str:
        return UNKNOWN if self.value is None else format(self.value, self.spec)

    @property
    def bounds(self) -> list[str]:
        return [] if self.low == self.high else [format(bound, self.spec) for bound in (self.low, self.high)]

    @property
    def interval(self) -> str:
        bounds = self.bounds
        return gettext("{low} to {high}", low=bounds[0], high=bounds[1]) if bounds else ""

    @property
    def p_text(self) -> str:
        return p_text(self.p)

    @property
    def is_significant(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANT


def count(number: int) -> Figure:
    return Figure(number, spec=",")


def share(part: float | None) -> Figure:
    return Figure(part, spec=".0%")


class Row(NamedTuple):
    label: str
    figures: Sequence[Figure]
    url: str = ""
    stands_out: bool = False
    code: str = ""  # what programs know it by


@dataclass(frozen=True)
class Table:
    """`name` is that of its files. The first of the `columns` is over the rows' labels."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    note: str = ""  # whole sentences


def as_csv(table: Table) -> str:
    """Plain numbers, with a column for each bound and p-value."""
    parts = [
        (index, part)
        for index in range(len(table.columns) - 1)
        for part in _CSV_PARTS
        if part == "value" or any(getattr(row.figures[index], part) is not None for row in table.rows)
    ]
    header = ["Id", table.columns[0], *(table.columns[index + 1] + _CSV_PARTS[part] for index, part in parts)]
    rows = [
        [row.code, row.label, *(_rounded(getattr(row.figures[index], part)) for index, part in parts)]
        for row in table.rows
    ]
    first = 0 if any(row.code for row in table.rows) else 1
    return "".join(csv_pieces(list(map(safe_cell, header[first:])), (row[first:] for row in rows)))


def _rounded(number: float | None) -> float | None:
    return float(f"{number:.{_CSV_DIGITS}g}") if isinstance(number, float) else number


def as_text(table: Table) -> list[str]:
    """For a terminal. Intervals and p-values stand under their figures."""
    lines = [list(table.columns), *(line for row in table.rows for line in _text_lines(row))]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    aligned = []
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        aligned.append("  ".join([line[0] + gaps[0], *map(str.__add__, gaps[1:], line[1:])]).rstrip())
    return [table.title, *aligned, *filter(None, [table.note])]


def _text_lines(row: Row) -> Iterator[list[str]]:
    yield [one_line(row.label), *map(str, row.figures)]
    for details in ([figure.interval for figure in row.figures], [figure.p_text for figure in row.figures]):
        if any(details):
            yield ["", *details]


def one_line(text: str) -> str:
    """Without line ends and control characters, which terminals, TeX and XML would act on or refuse."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
