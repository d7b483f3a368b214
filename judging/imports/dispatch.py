"""Sends what was given to `twitrank import` or the upload page to whatever reads it: posts, judgments or headlines."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import msgspec

from judging.exchange.judgment_import import check_collection, import_collection, import_judgments
from judging.exchange.lifecycle import can_be_undone, finish_upload, running, start_undo
from judging.exchange.options import Options
from judging.exchange.recognition import COLLECTION_TABLES, collection_file, kind_of, recognise
from judging.exchange.undo import undo_judgments
from judging.feeds.headline_files import import_headlines, undo_headlines
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.files.archives import is_archive
from twitrank.jobs.uploads import unpacked_upload
from twitrank.posts.file_import import read_into
from twitrank.posts.formats import ReadOptions
from twitrank.posts.formats.folders import data_files, unpacked
from twitrank.posts.models import Import
from twitrank.text.unicode import clean_text


class Choices(Options, kw_only=True):
    """All that a person can say about an import."""

    headlines: bool = False
    reading: ReadOptions = msgspec.field(default_factory=ReadOptions)


class Contents:
    """The files under a path, by what they hold."""

    def __init__(self, path: Path) -> None:
        self.path = path
        files = data_files(path) if path.is_dir() else [path]
        folders = dict.fromkeys(file.parent for file in files) if path.is_dir() else {}
        self.collections = [folder for folder in folders if _is_collection(folder)]
        loose = [file for file in files if file.parent not in self.collections]
        judgments = [file for file in loose if path in (file, file.parent) and recognise(file)]
        self.judgments = sorted(judgments, key=lambda file: kind_of(file) not in ("topics", "queries"))
        self.posts = [file for file in loose if file not in judgments]
        self.passed_over: list[Path] = []  # such as qrels on another scale, which are no part of a collection
        for folder in self.collections:
            tables = [collection_file(folder, stem) for stem in COLLECTION_TABLES]
            others = [file for file in files if file.parent == folder and file not in tables]
            named = collection_file(folder, "posts")
            posts = [named] if named else [file for file in others if not recognise(file)]
            self.posts += posts
            self.passed_over += (file for file in others if file not in posts)


def _is_collection(folder: Path) -> bool:
    """A posts file that happens to be called queries.csv does not make one, unless there is a posts.csv beside it."""
    tables = list(filter(None, (collection_file(folder, stem) for stem in COLLECTION_TABLES)))
    return any(map(recognise, tables)) or bool(tables and collection_file(folder, "posts"))


@contextmanager
def contents_of(path: Path) -> Iterator[Contents]:
    if not path.exists():
        raise UserError(f"There is no file or folder {path}.")
    with unpacked(path) if is_archive(path) else nullcontext(path) as opened:
        contents = Contents(opened)
        if not (contents.posts or contents.judgments or contents.collections):
            raise UserError(f"{path.name or path} holds no CSV, TSV, JSON or xlsx file.")
        yield contents


def run_import(source: Import, path: Path, choices: Choices, progress: Progress) -> None:
    """Fills in `source`, which keeps the cause too if this raises UserError."""
    with running(source):
        if choices.headlines:
            for file in data_files(path) if path.is_dir() else [path]:
                source.notes.append(clean_text(import_headlines(source, file, progress)))
        else:
            with contents_of(path) as contents:
                _import_contents(source, contents, choices, progress)


def import_path(path: Path, progress: Progress, choices: Choices | None = None) -> Import:
    """A new import of this file or folder."""
    source = Import.objects.create(name=clean_text(path.absolute().name))
    run_import(source, path, choices or Choices(), progress)
    return source


def _import_contents(source: Import, contents: Contents, choices: Choices, progress: Progress) -> None:
    for folder in contents.collections:
        check_collection(folder, choices)
    if contents.posts:
        read_into(source, contents.path, progress, choices.reading, contents.posts)
    for folder in contents.collections:
        import_collection(source, folder, choices, progress)
    for file in contents.judgments:
        import_judgments(source, file, choices, progress)
    if names := [file.name for file in contents.passed_over]:
        source.notes.append(clean_text(f"Not part of a collection, so not read: {', '.join(names[:20])}."))
    if not (source.posts or source.accounts or source.erased or source.notes) and (
        first := source.left_out.order_by("pk").first()
    ):
        raise UserError(f"Nothing could be read. {first}")


def import_upload(progress: Progress, source: int, upload: int, choices: dict[str, Any]) -> str:
    """The job. An upload that fails is kept, so that it can be tried again."""
    record = Import.objects.get(pk=source)
    if progress.checkpoint.get("done"):
        return record.summary
    with unpacked_upload(upload) as path:
        run_import(record, path, msgspec.convert(choices, Choices), progress)
    finish_upload(upload, progress)
    return record.summary


def undo(progress: Progress, source: int) -> str:
    """Also a job. The import's judgments go first, since they would keep its posts."""
    from twitrank.posts.undo import undo_import  # it loads numpy, which no other import needs

    record = Import.objects.filter(pk=source).first()
    if record is None:
        raise UserError(f"There is no import number {source}. `twitrank import --list` shows them.")
    if record.undone_at:
        return "It has been undone already."
    if not can_be_undone(record):
        raise UserError(f"Import {source} has no record of anything that it added, so there is nothing to undo.")
    start_undo(record)
    parts = [undo_judgments(record, progress), undo_headlines(record, progress), str(undo_import(record, progress))]
    outcome = " ".join(filter(None, parts))
    record.notes.append(f"Undone. {outcome}")
    record.save(update_fields=["notes"])
    return outcome
