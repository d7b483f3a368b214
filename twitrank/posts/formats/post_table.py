"""Reads the rows of one file some hundreds at a time, since what a column holds shows only in numbers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from operator import attrgetter

from twitrank.core.translation import gettext
from twitrank.files import dates, values
from twitrank.files.cells import holds_object, parse_object
from twitrank.files.limits import MAX_COLUMNS
from twitrank.files.problems import BadRow, OtherContent, quoted
from twitrank.files.reading import Reading
from twitrank.files.tables import Header, RawRow, column_key, describe_header, object_row
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record, account_of
from twitrank.posts.formats import identity
from twitrank.posts.formats.column_values import share
from twitrank.posts.formats.columns import Columns
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.post_rows import RowReader
from twitrank.posts.formats.table_facts import TableFacts
from twitrank.posts.formats.vocabulary import concepts_of

_SAMPLE = 50  # values of a column
_MOST_READERS = 200
_MOST_CHANGES = 200  # of mind about the columns
_TIMES = ("created_at", "counts_at")
_ROWS_TO_SHOW_PLATFORM = 20


class PostTable:
    """`all_rows` reads the file again, for what only its last row may show."""

    def __init__(self, name: str, options: ReadOptions, reading: Reading, all_rows: Callable[[], Iterable[RawRow]]):
        self.name, self.options, self.reading, self._all_rows = name, options, reading, all_rows
        self.sample: dict[str, dict[int, str]] = {}
        self.columns = Columns({}, options.columns)
        self.facts = TableFacts(partial(reading.lose, name), zone=options.zone(), day_first=options.day_first)
        self._readers: dict[Header, RowReader] = {}
        self._object_columns: set[str] = set()
        self._rows_seen, self._changes, self._has_sought_date_order = 0, 0, False

    @property
    def format(self) -> str:
        if self.columns.layout:
            return self.columns.layout.name
        if self.columns.is_own:
            return gettext("TwitRank’s columns")
        return gettext("a table of profiles") if self.columns.holds_accounts else gettext("a table of posts")

    @property
    def missing(self) -> str:
        """Why no row can be read, or ""."""
        if "text" in self.columns.fields or self.columns.holds_accounts:
            return ""
        if next(iter(self.sample), "").startswith("<"):
            return gettext(
                "it is XML or HTML, not a table of posts; a saved news feed is imported as headlines (--headlines)"
            )
        found = gettext("Found: {columns}", columns=describe_header(tuple(self.sample)))
        if share(list(self.sample), lambda name: len(name) > 60 or values.parse_id(name).isdigit()) > 0.2:
            return gettext(
                "it seems to have no header; add a first row that names the columns, with 'text' among them. {found}",
                found=found,
            )
        example = (
            gettext(", as with --column text={likely}", likely=quoted(likely))
            if (likely := self.columns.likely_text())
            else ""
        )
        return gettext(
            "no column holds the posts' text; name it 'text', or map it{example}. {found}", example=example, found=found
        )

    @property
    def plain_names(self) -> list[str]:
        """Its columns, with those of an object in place of the column that holds it."""
        return [name for name in self.sample if name not in self._object_columns]

    def read(self, chunk: Sequence[RawRow | BadRow]) -> Iterator[Record | BadRow]:
        chunk = self.prepare(chunk)
        self._examine([row for row in chunk if isinstance(row, RawRow)])
        header, missing, holds_accounts = None, self.missing, self.columns.holds_accounts
        for row in chunk:
            if isinstance(row, BadRow) or missing:
                yield row if isinstance(row, BadRow) else BadRow(row.line, missing)
                continue
            if row.header is not header:
                header, reader = row.header, self._reader_for(row)
            item: Record | BadRow = reader.read(row)
            if type(item) is PostRecord:
                if holds_accounts:
                    item = self._profile(item, row.line)
                elif not item.text and reader.marks_deleted(row):
                    yield item  # its row is kept for the sake of its grades
                    item = Deletion(item.platform, item.id)
            yield item

    @staticmethod
    def _profile(post: PostRecord, line: int) -> AccountRecord | BadRow:
        return account_of(post) if post.author or post.author_id else BadRow(line, gettext("it names no account"))

    def prepare(self, chunk: Sequence[RawRow | BadRow]) -> Sequence[RawRow | BadRow]:
        """Learns what the columns hold. Returns the rows with a column for each value of the objects in their cells."""
        rows = [row for row in chunk if isinstance(row, RawRow)]
        if not rows:
            return chunk
        is_first = not self.sample
        if not self.columns.is_own:
            self._find_object_columns(rows)
        if self._object_columns:
            chunk = [self._expanded(row) if isinstance(row, RawRow) else row for row in chunk]
            rows = [row for row in chunk if isinstance(row, RawRow)]
        if self._add_to_sample(rows) and self._changes < _MOST_CHANGES:
            self._changes += 1
            self.columns = Columns(self.sample, self.options.columns)
            self.facts.platform = self.columns.layout.platform if self.columns.layout else self.options.platform
            self._readers.clear()
        if is_first:
            self._check_chosen_columns()
        return chunk

    def _check_chosen_columns(self) -> None:
        keys = set(map(column_key, self.sample))
        for name in self.options.columns.values():
            if name and column_key(name) not in keys:
                found = describe_header(tuple(self.sample))
                raise OtherContent(
                    self.name, gettext("it has no column {name!r}; found {found}", name=name, found=found)
                )

    def _add_to_sample(self, rows: Sequence[RawRow]) -> bool:
        """Whether a column is new, or has its first value. Only then is there reason to choose again."""
        known = {name for name, cells in self.sample.items() if cells}
        width, number = len(self.sample), self._rows_seen
        for header, group in groupby(rows, attrgetter("header")):
            some = [row.cells for row in group]
            for index, name in enumerate(header):
                # After the first rows, only a column that has been empty so far can change the choice.
                if name not in known and (name in self.sample or len(self.sample) < MAX_COLUMNS):
                    _take_values(self.sample.setdefault(name, {}), some, index, number, len(header))
            number += len(some)
        self._rows_seen += len(rows)
        return len(self.sample) > width or len(known) < sum(map(bool, self.sample.values()))

    def _find_object_columns(self, rows: Sequence[RawRow]) -> None:
        cells = (each for row in rows[:_SAMPLE] for each in zip(row.header, row.cells, strict=False))
        names = {name for name, cell in cells if cell[-1:] in ("}", ")") and holds_object(cell)}
        names -= set(self.options.columns.values())
        self._object_columns |= {name for name in names if concepts_of(name) not in (None, ("text",))}

    def _expanded(self, row: RawRow) -> RawRow:
        if len(row.cells) != len(row.header):
            return row
        header, cells = list(row.header), list(row.cells)
        for index, name in enumerate(row.header):
            if name in self._object_columns and holds_object(cells[index]):
                value = parse_object(cells[index])
                if value is not None and isinstance(inner := object_row(row.line, {name: value}), RawRow):
                    header, cells[index] = [*header, *inner.header], ""
                    cells += inner.cells
                else:
                    self.facts.lose(
                        row.line,
                        gettext(
                            "{name}: {cells} is neither JSON nor a Python dict", name=name, cells=quoted(cells[index])
                        ),
                    )
                    cells[index] = ""
        return RawRow(row.line, tuple(header), cells, row.guarded)

    def _reader_for(self, row: RawRow) -> RowReader:
        if row.header not in self._readers:
            if len(self._readers) > _MOST_READERS:
                self._readers.clear()
            self._readers[row.header] = RowReader(row.header, row.guarded, self.columns, self.facts)
        return self._readers[row.header]

    def _cells(self, rows: Iterable[RawRow], field: str) -> Iterator[str]:
        """Of the field's best column, one for each row."""
        header, index = None, None
        for row in rows:
            if row.header is not header:
                header, index = row.header, self._reader_for(row).indexes.get(field, [None])[0]
            yield row.cells[index].strip() if index is not None and index < len(row.cells) else ""

    def _examine(self, rows: Sequence[RawRow]) -> None:
        facts, ids = self.facts, list(self._cells(rows, "id"))
        first_id = next(filter(None, ids), "")
        facts.id_letter = first_id[0] if first_id and values.without_id_prefix(first_id) == first_id[1:] else ""
        facts.ids_rounded = values.ids_were_rounded(ids)
        if not facts.ids_rounded and "address" not in self.columns.fields and values.ids_were_floats(ids):
            self.reading.warn(
                gettext(
                    "{name}: a program has rounded the last digits of its ids, so its posts cannot be linked to,"
                    " and will not be recognised in another file. Use the original file if you have it.",
                    name=self.name,
                )
            )
        fields = [field for field in _TIMES if field in self.columns.fields]
        times = (cell for field in fields for cell in islice(filter(None, self._cells(rows, field)), 5))
        if facts.day_first is None and not self._has_sought_date_order and any(map(dates.is_numeric_date, times)):
            self._has_sought_date_order = True
            cells = (cell for row in self._all_rows() for field in fields for cell in self._cells([row], field))
            facts.day_first = dates.day_comes_first(cells)
        if not self.columns.is_own:
            dated = islice(zip(ids, self._cells(rows, "created_at"), strict=True), _ROWS_TO_SHOW_PLATFORM)
            shown = Counter(identity.platform_of_id(values.without_id_prefix(each), time) for each, time in dated)
            facts.ids_show_platform = len(shown) == 1 and "" not in shown
            facts.likely_platform = (shown.most_common(1)[0][0] if shown else "") or self.columns.hinted_platform


def _take_values(sample: dict[int, str], rows: Sequence[list[str]], index: int, first_number: int, width: int) -> None:
    for place in [place for place, cells in enumerate(rows) if index < len(cells) <= width and cells[index]]:
        if len(sample) == _SAMPLE:
            return
        if not values.is_unknown(cell := rows[place][index].strip()):
            sample.setdefault(first_number + place, cell)
