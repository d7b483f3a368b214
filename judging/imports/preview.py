"""What an upload would give, read from its first rows."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from judging.exchange.recognition import kind_of
from judging.imports.contents import contents_of
from twitrank.core.errors import UserError
from twitrank.files.archives import is_archive
from twitrank.files.problems import BadRow
from twitrank.files.tables import RawRow
from twitrank.jobs.models import Upload
from twitrank.jobs.uploads import unpacked_upload
from twitrank.platforms.records import AccountRecord, PostRecord
from twitrank.posts.formats import ReadOptions
from twitrank.posts.formats.posts_file import Item, PostsFile
from twitrank.posts.write_path.post_rows import storable
from twitrank.text.unicode import clean_text

_CHUNKS_READ = 40  # of a megabyte each
_FILES_TRIED = 10
_ROWS_READ = 200
_ROWS_SHOWN = 6
_COLUMNS_SHOWN = 200


@dataclass
class Preview:
    file: str = ""
    other_files: int = 0
    format: str = ""
    judgments: list[str] = field(default_factory=list)  # a line for each collection or judgments file
    header: list[str] = field(default_factory=list)  # of a table; a platform's own JSON has none
    rows: list[list[str]] = field(default_factory=list)
    recognised: dict[str, str] = field(default_factory=dict)  # each field's column, before any choice
    posts: list[PostRecord] = field(default_factory=list)
    accounts: list[AccountRecord] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    problem: str = ""
    too_large: bool = False


def preview_upload(upload: Upload, options: ReadOptions) -> Preview:
    partial = upload.chunks.count() > _CHUNKS_READ
    with unpacked_upload(upload.pk, _CHUNKS_READ) as path:
        # A zip, which a workbook is too, can be opened only whole.
        if partial and (is_archive(path) or path.suffix.lower() == ".xlsx"):
            return Preview(too_large=True)
        try:
            return _preview(path, options)
        except UserError as error:
            return Preview(problem=clean_text(str(error)))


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
        preview.judgments = ["A collection of queries and judgments" for _ in contents.collections]
        preview.judgments += [f"{file.name}: {kind_of(file)}" for file in contents.judgments]
    return preview


def _preview_file(path: Path, options: ReadOptions) -> Preview:
    preview = Preview(file=clean_text(path.name))
    unmapped = PostsFile(path, ReadOptions())
    with suppress(UserError), closing(unmapped.rows_and_records()) as items:
        rows = [item for item in islice(items, _ROWS_SHOWN * 2) if isinstance(item, RawRow)][:_ROWS_SHOWN]
        if rows:
            names = list(dict.fromkeys(name for row in rows for name in row.header if name))[:_COLUMNS_SHOWN]
            preview.header = [clean_text(name) for name in names]
            by_name = [dict(zip(row.header, row.cells, strict=False)) for row in rows]
            preview.rows = [[cells.get(name, "")[:200] for name in names] for cells in by_name]
            indexes = unmapped.reader_for(rows[0]).indexes
            preview.recognised = {name: rows[0].header[index] for name, index in indexes.items()}

    posts_file, read = PostsFile(path, options), list[Item]()
    try:
        with closing(iter(posts_file)) as records:
            read.extend(islice(records, _ROWS_READ))
    except UserError as error:
        preview.problem = "" if read else clean_text(str(error))
    preview.format = posts_file.format
    preview.posts = [storable(item) for item in read if isinstance(item, PostRecord)][:_ROWS_SHOWN]
    preview.accounts = [storable(item) for item in read if isinstance(item, AccountRecord)][:_ROWS_SHOWN]
    preview.bad_rows = [item for item in read if isinstance(item, BadRow)][:_ROWS_SHOWN]
    return preview
