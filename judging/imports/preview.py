"""What an upload would give, read from its first rows."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from judging.exchange.recognition import kind_of
from judging.feeds.headline_reader import HeadlineFile
from judging.imports.contents import contents_of, headline_files
from judging.imports.dispatch import Choices
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.archives import is_archive
from twitrank.files.parquet import is_parquet
from twitrank.files.problems import BadRow
from twitrank.files.reading import Reading
from twitrank.files.tables import RawRow
from twitrank.jobs.models import Upload
from twitrank.jobs.uploads import unpacked_upload
from twitrank.platforms.records import AccountRecord, PostRecord
from twitrank.posts.formats import ReadOptions
from twitrank.posts.formats.posts_file import CHUNK_ROWS, Item, PostsFile
from twitrank.posts.write_path.post_rows import storable
from twitrank.text.unicode import clean_text

_CHUNKS_READ = 40  # of a megabyte each
_FILES_TRIED = 10
_ROWS_READ = 200
_ROWS_SHOWN = 6
_HEADLINES_SHOWN = 12
_COLUMNS_SHOWN = 200


@dataclass
class Preview:
    file: str = ""
    other_files: int = 0
    reading: Reading = field(default_factory=Reading)  # of the rows that were looked at
    headlines: list[str] = field(default_factory=list)
    judgments: list[str] = field(default_factory=list)  # a line for each collection or judgments file
    labels: bool = False  # whether any of those has labels of news
    header: list[str] = field(default_factory=list)  # of a table; a platform's own JSON has none
    rows: list[list[str]] = field(default_factory=list)
    recognised: dict[str, str] = field(default_factory=dict)  # each field's column, before any choice
    posts: list[PostRecord] = field(default_factory=list)
    accounts: list[AccountRecord] = field(default_factory=list)
    problem: str = ""
    too_large: bool = False


def preview_upload(upload: Upload, choices: Choices) -> Preview:
    partial = upload.chunks.count() > _CHUNKS_READ
    with unpacked_upload(upload.pk, _CHUNKS_READ) as path:
        # A Parquet file or a zip, which a workbook is too, can be opened only whole.
        if partial and (is_archive(path) or path.suffix.lower() == ".xlsx" or is_parquet(path)):
            return Preview(too_large=True)
        try:
            return _preview_headlines(path) if choices.headlines else _preview(path, choices.reading)
        except UserError as error:
            return Preview(problem=clean_text(str(error)))


def _preview_headlines(path: Path) -> Preview:
    with headline_files(path) as files:
        preview = Preview(file=clean_text(files[0].name), other_files=len(files) - 1)
        for item in islice(HeadlineFile(files[0], preview.reading), _ROWS_READ):
            if isinstance(item, BadRow):
                preview.reading.leave_out(preview.file, item.line, item.cause)
            elif len(preview.headlines) < _HEADLINES_SHOWN:
                preview.headlines.append(item.title)
    preview.problem = "" if preview.headlines else gettext("{file} has no headlines.", file=preview.file)
    return preview


def _preview(path: Path, options: ReadOptions) -> Preview:
    with contents_of(path) as contents:
        tried: list[Preview] = []
        for file in contents.posts[:_FILES_TRIED]:
            tried.append(_preview_file(file, options))
            if tried[-1].posts:
                tried.reverse()
                break
        preview = tried[0] if tried else Preview()
        preview.other_files = max(len(contents.posts) - 1, 0)
        preview.judgments = [gettext("A collection of queries and judgments") for _ in contents.collections]
        kinds = [(file.name, kind_of(file)) for file in contents.judgments]
        preview.judgments += [f"{name}: {kind}" for name, kind in kinds]
        preview.labels = any(kind == "labels" for _, kind in kinds)
    return preview


def _preview_file(path: Path, options: ReadOptions) -> Preview:
    preview = Preview(file=clean_text(path.name))
    unmapped = PostsFile(path, ReadOptions())
    with suppress(UserError), closing(unmapped.rows_and_records()) as items:
        # As many rows as an import judges the columns by.
        first = unmapped.table.prepare([item for item in islice(items, CHUNK_ROWS) if isinstance(item, RawRow)])
        rows = [row for row in first[:_ROWS_SHOWN] if isinstance(row, RawRow)]
        if rows:
            names = list(dict.fromkeys(name for row in rows for name in row.header if name))[:_COLUMNS_SHOWN]
            preview.header = [clean_text(name) for name in names]
            by_name = [dict(zip(row.header, row.cells, strict=False)) for row in rows]
            preview.rows = [[cells.get(name, "")[:200] for name in names] for cells in by_name]
            preview.recognised = {name: clean_text(found[0]) for name, found in unmapped.table.columns.fields.items()}

    posts_file, read = PostsFile(path, options, reading=preview.reading), list[Item]()
    try:
        with closing(iter(posts_file)) as records:
            read.extend(islice(records, _ROWS_READ))
    except UserError as error:
        preview.problem = "" if read else clean_text(str(error))
    preview.posts = [storable(item) for item in read if isinstance(item, PostRecord)][:_ROWS_SHOWN]
    preview.accounts = [storable(item) for item in read if isinstance(item, AccountRecord)][:_ROWS_SHOWN]
    for item in read:
        if isinstance(item, BadRow):
            preview.reading.leave_out(preview.file, item.line, item.cause)
    return preview
