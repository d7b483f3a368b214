"""Reads one posts file, whatever tool wrote it. The content decides the format, never the file's name."""

from collections.abc import Callable, Generator, Iterable, Iterator
from datetime import datetime
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

import msgspec

from twitrank.files import dates, limits, values
from twitrank.files.grids import is_workbook
from twitrank.files.json_values import Json, json_objects, looks_like_json
from twitrank.files.problems import BadRow, OtherContent, UnreadableFile
from twitrank.files.tables import Header, RawRow, column_key, describe_header, object_row, raw_rows
from twitrank.files.text_files import OnRead, open_text, read_head
from twitrank.platforms.api_json import with_author
from twitrank.platforms.formats import Layout
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record
from twitrank.posts.formats import authors
from twitrank.posts.formats.known_formats import archive_formats, json_shapes, known_formats
from twitrank.posts.formats.layouts import known_names
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.post_rows import RowReader

Item = Record | BadRow

_LIST_KEYS = ("statuses", "results", "tweets", "posts", "data", "items", "records", "rows", "users")
_SAVED_REPLY = {"url", "status", "headers", "body"}
_MALFORMED = (KeyError, IndexError, TypeError, AttributeError, OverflowError, RecursionError)
_TIMES = ("created_at", "counts_at")
_CHUNK_ROWS = 500
_ROWS_TO_FIND_TEXT = 100


class PostsFile:
    def __init__(self, path: Path, options: ReadOptions, on_read: OnRead | None = None) -> None:
        self.path, self.options, self.on_read = path, options, on_read
        self.format = ""  # its name, once a record has been read
        self.readers: dict[Header, RowReader] = {}
        self.timeline_profile: Json = {}
        self.timeline_author: AccountRecord | None = None
        self._authors_beside: dict[str, AccountRecord | None] = {}  # by layout

    def __iter__(self) -> Generator[Item, None, None]:
        """Raises OtherContent if the file holds no posts, and UnreadableFile where it cannot go on."""
        held: list[BadRow] = []  # until something is read, these may only mean that this is another kind of file
        items = self._items()
        for item in items:
            if not isinstance(item, BadRow) or self.format:
                yield from held
                yield item
                break
            held.append(item)
            if len(held) == _ROWS_TO_FIND_TEXT:
                raise self._refusal(held)
        else:
            if held:
                raise self._refusal(held)
        in_a_row = 0
        for item in items:
            in_a_row = in_a_row + 1 if type(item) is BadRow else 0
            if in_a_row > limits.MAX_BAD_ROWS_IN_A_ROW:
                raise UnreadableFile(self.path.name, f"{in_a_row - 1:,} rows in a row are bad, up to {item}")
            yield item

    def _refusal(self, rows: list[BadRow]) -> OtherContent:
        missing = next((reader.missing for reader in self.readers.values()), "")
        return OtherContent(self.path.name, missing or f"line {rows[0].line}: {rows[0].cause}")

    def _items(self) -> Iterator[Item]:
        """Rows are read some hundreds at a time, since rounded ids show only in numbers."""
        chunk: list[RawRow | BadRow] = []
        try:
            for item in self.rows_and_records(self.on_read):
                if isinstance(item, RawRow) or (chunk and isinstance(item, BadRow)):
                    chunk.append(item)
                    if len(chunk) == _CHUNK_ROWS:
                        yield from self._read_rows(chunk)
                        chunk = []
                    continue
                if chunk:
                    yield from self._read_rows(chunk)
                    chunk = []
                yield item
        except UnreadableFile:
            yield from self._read_rows(chunk)
            raise
        yield from self._read_rows(chunk)

    def rows_and_records(self, on_read: OnRead | None = None) -> Generator[RawRow | Item, None, None]:
        """Records from a platform's own JSON, and rows from everything else."""
        head = "" if is_workbook(self.path) else read_head(self.path)
        archive_name, read_archived = self._open_archive(head)
        if not looks_like_json(head):
            known = known_names() | {column_key(name) for name in self.options.columns.values() if name}
            yield from raw_rows(self.path, known, on_read)
            return
        with open_text(self.path, on_read) as text:
            for item in json_objects(text, self.path.name):
                if isinstance(item, BadRow):
                    yield item
                    continue
                line, value = item
                try:
                    if read_archived:
                        self.format = archive_name
                        yield _checked(read_archived(value), line)
                    else:
                        yield from self._from_object(line, value)
                except ValueError as error:
                    yield BadRow(line, str(error))
                except _MALFORMED as error:
                    missing = f"it lacks {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
                    yield BadRow(line, f"it is not a whole post: {missing}")

    def _open_archive(self, head: str) -> tuple[str, Callable[[Json], PostRecord] | None]:
        """The name of the archive format that this file is part of, if any, and the reader of its posts."""
        archive = next((each for each in archive_formats() if each.recognises(head)), None)
        try:
            return (archive.name, archive.open(self.path, head)) if archive else ("", None)
        except (ValueError, *_MALFORMED) as error:
            raise UnreadableFile(self.path.name, "the archive's account or note files are damaged") from error

    def _from_object(self, line: int, value: Json, only_known: bool = False) -> Iterator[RawRow | Item]:
        for shape in json_shapes():
            if shape.recognises(value):
                self.format = shape.name
                yield from (_checked(record, line) for record in shape.records(value))
                return
        if value.keys() >= _SAVED_REPLY:  # an HTTP reply as recording tools keep it
            body = value["body"]
            for inner in body if isinstance(body, list) else [body]:
                if isinstance(inner, dict):
                    yield from self._from_object(line, inner, only_known=True)
            return
        profile = authors.timeline_profile(value)
        if profile is not None and profile != self.timeline_profile:
            author = authors.read_profile(profile)
            # Yielded before it is set, so that the rows of the timeline before are read first.
            yield author or BadRow(line, "the account's profile cannot be read")
            self.timeline_author, self.timeline_profile = author, profile
        key = next((key for key in _list_keys() if isinstance(value.get(key), list)), None)
        if key and "text" not in value:
            for inner in value[key]:
                yield from self._from_object(line, inner, only_known)
        elif not only_known:
            yield object_row(line, value)

    def reader_for(self, row: RawRow) -> RowReader:
        if row.header not in self.readers:
            if len(self.readers) > 200:
                self.readers.clear()
            self.readers[row.header] = RowReader(row.header, row.guarded, self.options)
        return self.readers[row.header]

    def _read_rows(self, chunk: list[RawRow | BadRow]) -> Iterator[Item]:
        rows = [row for row in chunk if isinstance(row, RawRow)]
        if rows and not self.format:
            self._check_chosen_columns(rows)
        rounded = values.ids_were_rounded(self._cells(rows, "id"))
        numeric_dates = any(
            dates.is_numeric_date(cell) for field in _TIMES for cell in islice(self._cells(rows, field), 5)
        )
        header = None
        for row in chunk:
            if isinstance(row, BadRow):
                yield row
                continue
            if row.header is not header:
                header, reader = row.header, self.reader_for(row)
                reader.ids_rounded = rounded
                if numeric_dates and reader.day_first is None:
                    reader.day_first = self._day_comes_first
                if not reader.missing:
                    self.format = "TwitRank's columns" if reader.own else reader.layout.name
                author = self._author(reader.layout)
            item: Item = reader.read(row)
            if type(item) is PostRecord:
                if author and item.author_id in ("", author.id):
                    with_author(item, author)
                if len(item.text) > limits.MAX_TEXT:
                    item = _too_long(row.line)
                elif not item.text and reader.marks_deleted(row):
                    yield item  # its row is kept for the sake of its grades
                    item = Deletion(item.platform, item.id)
            yield item

    def _check_chosen_columns(self, rows: list[RawRow]) -> None:
        keys = {column_key(name) for header in {row.header for row in rows} for name in header}
        for name in self.options.columns.values():
            if name and column_key(name) not in keys:
                raise OtherContent(
                    self.path.name, f"it has no column {name!r}; found {describe_header(rows[0].header)}"
                )

    def _cells(self, rows: Iterable[RawRow], field: str) -> Iterator[str]:
        header, index = None, None
        for row in rows:
            if row.header is not header:
                header, index = row.header, self.reader_for(row).indexes.get(field)
            if index is not None and index < len(row.cells) and row.cells[index]:
                yield row.cells[index].strip()

    def _author(self, layout: Layout) -> AccountRecord | None:
        """Whose rows these are, if the tool does not say so in each."""
        if not layout.author_files:
            return None
        if not self.timeline_author and layout.name not in self._authors_beside:
            files = layout.author_files(self.path.resolve())
            self._authors_beside[layout.name] = authors.find_author(files) if files else None
        return self.timeline_author or self._authors_beside[layout.name]

    @cached_property
    def _day_comes_first(self) -> bool | None:
        """The first date past the 12th of a month may be anywhere, so this reads the file once more."""
        rows = (row for row in PostsFile(self.path, self.options).rows_and_records() if isinstance(row, RawRow))
        return dates.day_comes_first(cell for row in rows for field in _TIMES for cell in self._cells([row], field))


@cache
def _list_keys() -> tuple[str, ...]:
    return (*(key for formats in known_formats().values() for key in formats.list_keys), *_LIST_KEYS)


def _too_long(line: int) -> BadRow:
    return BadRow(line, f"its text is longer than {limits.MAX_TEXT:,} characters")


def _checked(record: Record, line: int) -> Item:
    """JSON can hold anything under any key, and a record does not check what it is given."""
    try:
        fields = msgspec.convert(msgspec.structs.asdict(record), type(record))
    except msgspec.ValidationError as error:
        return BadRow(line, f"a value is of the wrong kind ({error})")
    for name, value in msgspec.structs.asdict(fields).items():
        if type(value) is int and not 0 <= value <= values.MAX_COUNT:
            setattr(record, name, None)  # some servers say -1 for a hidden count
        elif name == "id" and len(value) > limits.MAX_ID:
            return BadRow(line, f"its id is longer than {limits.MAX_ID} characters")
        elif isinstance(value, datetime) and not 1970 <= value.year < 2200:
            return BadRow(line, f"{name}: {value:%Y-%m-%d} is not between 1970 and 2199")
    return _too_long(line) if isinstance(record, PostRecord) and len(record.text) > limits.MAX_TEXT else record
