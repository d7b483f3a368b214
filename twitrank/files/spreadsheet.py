"""Writes CSV that a spreadsheet can open and save again without harm, and that `tables.read_table` reads back."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import TextIO

_FORMULA_SIGNS = "=+-@"
_NEEDS_GUARD = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[+-]?[\d.]*")
# Spreadsheets round numbers to 15 digits, show 12 or more as 1.2E+11, drop leading zeros, and read 12e45 as a number.
_FRAGILE_NUMBER = re.compile(r"\d{12,}|0\d+|\d+[eE]\d+")


def plain_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
    return str(value)


def safe_cell(value: object) -> str:
    """Text that could run as a formula gets an apostrophe before it, and a long id a tab after it."""
    if not isinstance(value, str):
        return plain_cell(value)
    if _NEEDS_GUARD.match(value):
        return f"'{value}"
    return f"{value}\t" if _FRAGILE_NUMBER.fullmatch(value) else value


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell, 1) else cell


def may_be_guarded(rows: Iterable[Sequence[str]]) -> bool:
    """False once a cell starts with a bare formula sign: in such a file an apostrophe is part of the text."""
    return not any(cell[0] in _FORMULA_SIGNS and not _NUMBER.fullmatch(cell) for row in rows for cell in row if cell)


def csv_pieces(header: Sequence[str], rows: Iterable[Iterable[object]], *, plain: bool = False) -> Iterator[str]:
    """The header, then each row. `plain` leaves out the byte-order mark and the guards, for programs."""
    cell = plain_cell if plain else safe_cell
    line = csv.writer(_Echo()).writerow
    yield ("" if plain else "\ufeff") + line(header)  # without the mark Excel does not read UTF-8
    for row in rows:
        yield line(map(cell, row))


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]], *, plain: bool = False) -> int:
    """Write the rows, and return their number."""
    lines = csv_pieces(header, rows, plain=plain)
    out.write(next(lines))
    count = 0
    for line in lines:
        out.write(line)
        count += 1
    return count


class _Echo:
    def write(self, line: str) -> str:
        return line
