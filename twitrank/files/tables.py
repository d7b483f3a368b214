"""The one table reader: CSV, TSV, xlsx, Parquet and JSON, as people really save them.

It finds the separator and the header, whatever stands above it, by looking for the column names that the caller knows.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Container, Generator, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, starmap
from operator import itemgetter
from pathlib import Path

from msgspec import Struct

from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.grids import DELIMITERS, Grid, delimited_grid, is_workbook, sample_rows, workbook_grids
from twitrank.files.json_values import Json, flatten, json_objects, looks_like_json
from twitrank.files.parquet import is_parquet, parquet_objects
from twitrank.files.problems import BadRow, OtherContent, UnreadableFile, quoted
from twitrank.files.reading import Reading
from twitrank.files.spreadsheet import may_be_guarded, plain_cell, unguard
from twitrank.files.text_files import OnRead, lines_of, open_text, read_head
from twitrank.text.unicode import clean_text, normalize

Header = tuple[str, ...]
Sample = list[tuple[int, list[str]]]

_SAMPLE_ROWS = 200
_HEADER_WITHIN = 30
_NAMES_SHOWN = 12
_TOO_LONG_FOR_A_NAME = 200
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_NOT_IN_NAMES = re.compile(r"[\W_]+")


class TableRow(Struct):
    """A row by the caller's names for the columns. A cell is stripped text, and "" where the file has none."""

    line: int
    values: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.values[column]


class RawRow(Struct, gc=False):
    """A row as the file has it. It may be shorter than its header: see `misfit`."""

    line: int
    header: Header
    cells: list[str]
    guarded: bool = False  # whether a leading apostrophe may be `spreadsheet.safe_cell`'s

    def misfit(self) -> BadRow:
        return BadRow(
            self.line,
            gettext("it has {count} cells where the header has {total}", count=len(self.cells), total=len(self.header)),
        )


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What "Created At", "created_at" and "createdAt" have in common."""
    return _NOT_IN_NAMES.sub("", normalize("NFKC", name).casefold())


def find_columns(header: Header, columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Where each column stands. Of its spellings, the first that the header has wins."""
    indexes = {column_key(name): index for index, name in reversed(list(enumerate(header)))}
    found = {
        column: next((indexes[key] for key in map(column_key, names) if key in indexes), None)
        for column, names in columns.items()
    }
    return {column: index for column, index in found.items() if index is not None}


def describe_header(header: Header) -> str:
    names = [quoted(clean_text(name)) for name in header if name]
    return ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")


def read_table(
    path: Path | str,
    columns: Mapping[str, Sequence[str]] | Sequence[str],
    required: Collection[str] = (),
    reading: Reading | None = None,
    short_rows: bool = False,
) -> Iterator[TableRow | BadRow]:
    """The rows of a table, for `columns`: their names, or each name with its other spellings.

    Letter case, spaces and punctuation in names do not matter. A missing required column raises UserError.
    With `short_rows`, a row may leave out empty cells at its end.
    """
    path = Path(path)
    known = {column_key(name) for names in _spellings(columns).values() for name in names}
    rows = raw_rows(path, known)
    return table_rows(map(_filled, rows) if short_rows else rows, path.name, columns, required, reading)


def table_rows(
    rows: Iterable[RawRow | BadRow],
    file: str,
    columns: Mapping[str, Sequence[str]] | Sequence[str],
    required: Collection[str],
    reading: Reading | None,
) -> Iterator[TableRow | BadRow]:
    spellings = _spellings(columns)
    header, indexes, fitted = None, dict[str, int](), False
    for row in rows:
        if isinstance(row, BadRow):
            yield row
            continue
        if row.header != header:
            header, indexes = row.header, find_columns(row.header, spellings)
        if missing := [name for name in required if name not in indexes]:
            cause = gettext(
                "it has no column {missing!r}; its columns are {columns}",
                missing=missing[0],
                columns=describe_header(row.header),
            )
            if not fitted:
                raise OtherContent(file, cause)
            yield BadRow(row.line, cause)
        elif len(row.cells) != len(row.header):
            yield row.misfit()
        else:
            if reading and not fitted:
                used = {row.header[index]: name for name, index in sorted(indexes.items(), key=itemgetter(1))}
                reading.add_layout(file, gettext("a table"), used, row.header)
            fitted = True
            cells = {name: row.cells[index].strip() for name, index in indexes.items()}
            if row.guarded:
                cells = {name: unguard(cell) for name, cell in cells.items()}
            yield TableRow(row.line, dict.fromkeys(spellings, "") | cells)


def _spellings(columns: Mapping[str, Sequence[str]] | Sequence[str]) -> dict[str, list[str]]:
    return {name: [name, *(columns[name] if isinstance(columns, Mapping) else ())] for name in columns}


def _filled(row: RawRow | BadRow) -> RawRow | BadRow:
    if isinstance(row, RawRow):
        row.cells += [""] * (len(row.header) - len(row.cells))
    return row


def text_head(path: Path) -> str:
    """The start of a file, or "" for a workbook or a Parquet file."""
    return "" if is_workbook(path) or is_parquet(path) else read_head(path)


def raw_rows(path: Path, known: Container[str], on_read: OnRead | None = None) -> Generator[RawRow | BadRow]:
    """The rows below the header. `known` holds the `column_key` of each name that a header may have."""
    if is_workbook(path):
        yield from _workbook_rows(path, known)
        return
    if is_parquet(path):
        yield from starmap(object_row, parquet_objects(path, on_read))
        return
    head = read_head(path)
    if not head.strip():
        raise OtherContent(path.name, gettext("it is empty"))
    with open_text(path, on_read) as text:
        if looks_like_json(head):
            for item in json_objects(text, path.name):
                yield item if isinstance(item, BadRow) else object_row(*item)
            return
        samples = {delimiter: sample_rows(head, delimiter, _SAMPLE_ROWS) for delimiter in DELIMITERS}
        delimiter = max(samples, key=lambda delimiter: _find_header(samples[delimiter], known)[0])
        grid = delimited_grid(lines_of(text, path.name), delimiter)
        yield from _below_header(grid, samples[delimiter], known, path.name)


def object_row(line: int, value: Json) -> RawRow | BadRow:
    """A JSON object as a row under a header of its own."""
    try:
        flat = flatten(value)
        cells = [
            clean_text(item if type(item) is str else _as_json(item) if type(item) is list else plain_cell(item))
            for item in flat.values()
        ]
    except (ValueError, RecursionError):
        return BadRow(line, gettext("it is nested more than {limit} levels deep", limit=limits.MAX_NESTING))
    return RawRow(line, tuple(flat), cells)


def _find_header(sample: Sample, known: Container[str]) -> tuple[tuple[int, int], int]:
    """How well the best row does as a header, and its index in the sample.

    It has the most known names; failing any, it is the first to be as wide as most rows, with most cells filled.
    """
    if not sample:
        return (-1, 0), 0
    usual = _usual_width(cells for _, cells in sample)
    scores = []
    for _, cells in sample[:_HEADER_WITHIN]:
        names = {column_key(cell) for cell in cells if len(cell) < _TOO_LONG_FOR_A_NAME} - {""}
        hits = sum(name in known for name in names)
        fits = len(cells) == usual and len(names) > usual / 2
        scores.append((hits * 2 + fits if hits else 0, len(cells) if hits or fits else 0))
    best = max(scores)
    return best, scores.index(best)


def _usual_width(rows: Iterable[list[str]]) -> int:
    widths = Counter(len(cells) for cells in rows if any(cells))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _below_header(grid: Grid, sample: Sample, known: Container[str], name: str) -> Iterator[RawRow | BadRow]:
    if not sample:
        yield from (row for row in islice(grid, _SAMPLE_ROWS) if isinstance(row, BadRow))
        raise OtherContent(name, gettext("it has no header that can be read"))
    index = _find_header(sample, known)[1]
    header_line, names = sample[index]
    if len(names) > limits.MAX_COLUMNS:
        raise UnreadableFile(name, gettext("it has more than {limit:,} columns", limit=limits.MAX_COLUMNS))
    body = [cells for _, cells in sample[index + 1 :]]
    if not body and not any(column_key(cell) in known for cell in names):
        raise OtherContent(
            name, gettext("it is no table: it starts with {text}", text=quoted(clean_text(" ".join(names))))
        )
    guarded = may_be_guarded(body)
    # A separator may end the header alone, or every row alone; any other difference in width is a misfit.
    usual = _usual_width(body)
    stated = tuple(cell.strip() for cell in names)
    header = stated[:usual] if usual and not any(stated[usual:]) else stated
    width, first_name, empty_lines = len(header), names[0] if names else "", 0
    for row in grid:
        if isinstance(row, BadRow):
            if row.line > header_line:
                yield row
            continue
        line, cells = row
        if line <= header_line:
            continue
        first = cells[0] if cells else ""
        if not first.strip() and not "".join(cells).strip():
            empty_lines += 1
            if empty_lines > limits.MAX_EMPTY_LINES:
                raise UnreadableFile(
                    name, gettext("it has more than {limit:,} empty lines in a row", limit=limits.MAX_EMPTY_LINES)
                )
            continue
        empty_lines = 0
        if first.endswith(first_name) and cells[1:] == names[1:] and first.lstrip("\ufeff") == first_name:
            continue  # the header again, where a tool has appended to its file
        if len(cells) != width:
            if first.startswith("```") and len(cells) == 1:
                continue
            if len(cells) in (usual, len(stated)) and not "".join(cells[width:]).strip():
                cells = cells[:width]
        yield RawRow(line, header, cells, guarded)


def _workbook_rows(path: Path, known: Container[str]) -> Iterator[RawRow | BadRow]:
    """The rows of the sheet whose header fits best, and of any that fit as well, such as one for each month."""
    samples = {title: _padded(list(islice(grid, _SAMPLE_ROWS))) for title, grid in workbook_grids(path)}
    headers = {title: _find_header(sample, known) for title, sample in samples.items() if sample}
    if not headers:
        raise OtherContent(path.name, gettext("it is empty"))
    best = max(headers, key=lambda title: headers[title][0])
    names = {title: {column_key(cell) for cell in samples[title][index][1]} for title, (_, index) in headers.items()}
    wanted = {name for name in names[best] if name in known} or names[best]
    chosen = [title for title in headers if wanted <= names[title]]
    for title, grid in workbook_grids(path):
        if title in chosen:
            width = len(samples[title][0][1])
            rows = ((line, _fitted(cells, width)) for line, cells in _readable(grid))
            yield from _below_header(rows, samples[title], known, path.name)


def _padded(rows: Iterable[tuple[int, list[str]] | BadRow]) -> Sample:
    """A sheet leaves out the empty cells at the end of a row."""
    sample = [(line, cells) for line, cells in _readable(rows) if any(cells)]
    width = max((len(cells) for _, cells in sample), default=0)
    return [(line, _fitted(cells, width)) for line, cells in sample]


def _readable(rows: Iterable[tuple[int, list[str]] | BadRow]) -> Iterator[tuple[int, list[str]]]:
    return (row for row in rows if isinstance(row, tuple))


def _fitted(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))
