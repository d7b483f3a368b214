"""Delimited text and workbooks as numbered rows of cells, before anything is known about their header."""

import csv
import io
import warnings
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.problems import BadRow, UnreadableFile
from twitrank.files.spreadsheet import plain_cell
from twitrank.files.text_files import UNDECODABLE, UNDECODABLE_CAUSE

Grid = Iterator[tuple[int, list[str]] | BadRow]

# A tab comes first, so that the commas in a file of one column stay text.
DELIMITERS = "\t,;|"

csv.field_size_limit(limits.MAX_LINE)


def sample_rows(head: str, delimiter: str, most: int) -> list[tuple[int, list[str]]]:
    grid = delimited_grid(io.StringIO(head, newline=""), delimiter)
    return [row for row in islice(grid, most) if not isinstance(row, BadRow)]


def delimited_grid(lines: Iterator[str], delimiter: str) -> Grid:
    """After a quote that is never closed, the lines that it swallowed are read again as rows."""
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, ""):
            size = size + len(line) if taken else len(line)
            taken.append(line)
            if size > limits.MAX_LINE:
                return
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield BadRow(number, UNDECODABLE_CAUSE) if UNDECODABLE in "".join(taken) else (number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            if delimiter == "\t" and UNDECODABLE not in taken[0]:  # most tab-separated files do not quote at all
                yield number, taken[0].rstrip("\r\n").split("\t")
            else:
                yield BadRow(number, gettext("a quotation mark is not closed, or is not doubled inside a quoted cell"))
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def is_workbook(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False


def workbook_grids(path: Path) -> Iterator[tuple[str, Grid]]:
    """The name and rows of each visible sheet."""
    import openpyxl  # slow to load, and seldom needed

    with zipfile.ZipFile(path) as archive:
        limit = limits.unpacked_limit(path.stat().st_size)
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise UnreadableFile(
                path.name, gettext("it unpacks to more than {limit:,} MB; save it as CSV", limit=limit // limits.MB)
            )
    with path.open("rb") as file:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
            raise UnreadableFile(path.name, gettext("the workbook is damaged ({error})", error=error)) from error
        with closing(workbook):
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    yield sheet.title, _sheet_grid(sheet, path.name)


def _sheet_grid(sheet: Any, name: str) -> Grid:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [unescape(value) if isinstance(value, str) else plain_cell(value) for value in values]
    except Exception as error:
        raise UnreadableFile(name, gettext("the workbook is damaged ({error})", error=error)) from error
