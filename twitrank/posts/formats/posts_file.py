"""Reads one posts file, whatever tool wrote it. The content decides the format, never the file's name."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.json_values import Json, json_objects, looks_like_json
from twitrank.files.parquet import is_parquet, parquet_objects
from twitrank.files.problems import BadRow, OtherContent, UnreadableFile
from twitrank.files.reading import Reading
from twitrank.files.tables import RawRow, object_row, raw_rows, text_head
from twitrank.files.text_files import OnRead, open_text
from twitrank.platforms.api_json import with_author
from twitrank.platforms.records import AccountRecord, PostRecord, Record
from twitrank.posts.formats import authors
from twitrank.posts.formats.column_names import LABELS, KnownNames
from twitrank.posts.formats.known_formats import archive_formats
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.post_table import PostTable
from twitrank.posts.formats.shapes import MALFORMED, read_object
from twitrank.posts.formats.wrappers import Found, PostFinder

Item = Record | BadRow

CHUNK_ROWS = 500
_ROWS_TO_FIND_TEXT = 100


class PostsFile:
    """`reading` is told what was understood, under `name`."""

    def __init__(
        self,
        path: Path,
        options: ReadOptions,
        on_read: OnRead | None = None,
        reading: Reading | None = None,
        name: str = "",
    ) -> None:
        self.path, self.options, self.on_read = path, options, on_read
        self.name, self.reading = name or path.name, reading or Reading()
        self.table = PostTable(self.name, options, self.reading, self._all_rows)
        self._shapes: dict[str, None] = {}  # the names of those that were met
        self._has_rows = False
        self._profile: Json | None = None  # of the timeline that is being read
        self._timeline_author: AccountRecord | None = None
        self._author_beside = cache(partial(authors.find_author, path))

    @property
    def format(self) -> str:
        """Its name, once a record has been read."""
        return gettext(" and ").join(map(str, [*self._shapes, *([self.table.format] if self._has_rows else [])]))

    def __iter__(self) -> Generator[Item, None, None]:
        """Raises OtherContent if the file holds no posts, and UnreadableFile where it cannot go on."""
        try:
            yield from self._items_or_refusal()
        finally:
            if self.format:
                used = {name: LABELS[field] for name, field in self.table.columns.used.items()}
                self.reading.add_layout(self.name, self.format, used, self.table.plain_names)

    def _items_or_refusal(self) -> Iterator[Item]:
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
                raise UnreadableFile(
                    self.path.name,
                    gettext("{in_a_row:,} rows in a row are bad, up to {item}", in_a_row=in_a_row - 1, item=item),
                )
            yield item

    def _refusal(self, rows: list[BadRow]) -> OtherContent:
        missing = self.table.missing if self.table.sample else ""
        return OtherContent(
            self.path.name, missing or gettext("line {line}: {cause}", line=rows[0].line, cause=rows[0].cause)
        )

    def _items(self) -> Iterator[Item]:
        chunk: list[RawRow | BadRow] = []
        try:
            for item in self.rows_and_records(self.on_read):
                if isinstance(item, RawRow) or (chunk and isinstance(item, BadRow)):
                    chunk.append(item)
                    if len(chunk) == CHUNK_ROWS:
                        yield from self._read_rows(chunk)
                        chunk = []
                    continue
                if chunk:
                    yield from self._read_rows(chunk)
                    chunk = []
                if item:
                    yield item
        except OtherContent:
            raise
        except UnreadableFile:
            yield from self._read_rows(chunk)
            raise
        yield from self._read_rows(chunk)

    def _read_rows(self, chunk: list[RawRow | BadRow]) -> Iterator[Item]:
        if not chunk:
            return
        items = list(self.table.read(chunk))
        self._has_rows |= bool(self.table.sample) and not self.table.missing
        for item in items:
            if type(item) is PostRecord and not self.table.columns.is_own:
                author = self._timeline_author or (None if item.author else self._author_beside(item.platform))
                if author and authors.may_be_by(item, author):
                    with_author(item, author)
            yield item

    def rows_and_records(self, on_read: OnRead | None = None) -> Generator[RawRow | Item | None, None, None]:
        """Records from a platform's own JSON, and rows from everything else. None parts two accounts' rows."""
        head = text_head(self.path)
        if is_parquet(self.path):
            yield from self._from_objects(parquet_objects(self.path, on_read), head)
        elif looks_like_json(head):
            with open_text(self.path, on_read) as text:
                yield from self._from_objects(json_objects(text, self.path.name), head)
        else:
            self._open_archive(head)  # which refuses an archive's private files
            yield from raw_rows(self.path, KnownNames(*filter(None, self.options.columns.values())), on_read)

    def _all_rows(self) -> Iterator[RawRow]:
        with closing(PostsFile(self.path, self.options).rows_and_records()) as items:
            yield from (item for item in items if isinstance(item, RawRow))

    def _from_objects(self, objects: Iterator[tuple[int, Json] | BadRow], head: str) -> Iterator[RawRow | Item | None]:
        read_archived, finder = self._open_archive(head), PostFinder(self.options.columns.get("text", ""))
        for item in objects:
            if isinstance(item, BadRow):
                yield item
                continue
            line, value = item
            if read_archived:
                yield from read_object(lambda each: [read_archived(each)], value, line, self.table.facts.lose)
                continue
            try:
                posts = finder.posts_in(value)
            except MALFORMED:
                yield BadRow(line, gettext("it is not a whole post: a value is of the wrong kind"))
                continue
            for found in posts:
                yield from self._from_found(found, line)

    def _from_found(self, found: Found, line: int) -> Iterator[RawRow | Item | None]:
        if found.shape:
            self._shapes[found.shape.name] = None
            yield from read_object(found.shape.records, found.value, line, self.table.facts.lose)
            return
        if found.profile is not self._profile and found.profile != self._profile:
            author = authors.read_profile(found.profile, found.value, self.options) if found.profile else None
            yield author  # the rows of the timeline before are read at this point, so before the author changes
            self._timeline_author, self._profile = author, found.profile
        yield object_row(line, found.value)

    def _open_archive(self, head: str) -> Callable[[Json], PostRecord] | None:
        """The reader of its posts, if this file is part of an account's archive."""
        if not (archive := next((each for each in archive_formats() if each.recognises(head)), None)):
            return None
        try:
            read = archive.open(self.path, head)
        except (ValueError, *MALFORMED) as error:
            raise UnreadableFile(self.path.name, gettext("the archive's account or note files are damaged")) from error
        self._shapes[archive.name] = None
        return read
