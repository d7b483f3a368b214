"""Sends what was given to `twitrank import` or the upload page to whatever reads it: posts, judgments or headlines."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import msgspec
from django.utils import timezone

from judging.desk.exchange import importing as exchange
from judging.desk.exchange.importing import collection_file, kind_of
from judging.desk.managing import withdraw_queries
from judging.queries.headlines import import_headlines
from twitrank.errors import UserError
from twitrank.files.archives import is_archive
from twitrank.jobs.uploads import discard_upload, unpacked_upload
from twitrank.posts.formats import ReadOptions
from twitrank.posts.formats.folders import data_files, unpacked
from twitrank.posts.importing import read_into
from twitrank.posts.models import Import
from twitrank.progress import Progress
from twitrank.text.unicode import clean_text

_COLLECTION_TABLES = ("queries", "judgments", "earlier_judgments")


class Choices(msgspec.Struct, kw_only=True):
    """All that a person can say about an import."""

    headlines: bool = False
    reading: ReadOptions = msgspec.field(default_factory=ReadOptions)
    scale: str = ""
    editor: str = ""
    model_labelled: bool = False
    depth: int = exchange.DEFAULT_DEPTH


class Contents:
    """The files under a path, by what they hold."""

    def __init__(self, path: Path) -> None:
        self.path = path
        files = data_files(path) if path.is_dir() else [path]
        folders = dict.fromkeys(file.parent for file in files) if path.is_dir() else {}
        self.collections = [folder for folder in folders if _is_collection(folder)]
        loose = [file for file in files if file.parent not in self.collections]
        judgments = [file for file in loose if path in (file, file.parent) and exchange.recognise(file)]
        self.judgments = sorted(judgments, key=lambda file: kind_of(file) not in ("topics", "queries"))
        self.posts = [file for file in loose if file not in judgments]
        self.passed_over: list[Path] = []  # such as qrels on another scale, which are no part of a collection
        for folder in self.collections:
            tables = [collection_file(folder, stem) for stem in _COLLECTION_TABLES]
            others = [file for file in files if file.parent == folder and file not in tables]
            named = collection_file(folder, "posts")
            posts = [named] if named else [file for file in others if not exchange.recognise(file)]
            self.posts += posts
            self.passed_over += (file for file in others if file not in posts)


def _is_collection(folder: Path) -> bool:
    """A posts file that happens to be called queries.csv does not make one, unless there is a posts.csv beside it."""
    tables = list(filter(None, (collection_file(folder, stem) for stem in _COLLECTION_TABLES)))
    return any(map(exchange.recognise, tables)) or bool(tables and collection_file(folder, "posts"))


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
    source.notes, source.failure, source.finished_at, source.undone_at = [], "", None, None
    try:
        if choices.headlines:
            for file in data_files(path) if path.is_dir() else [path]:
                source.notes.append(clean_text(import_headlines(file, progress)))
        else:
            with contents_of(path) as contents:
                _import_contents(source, contents, choices, progress)
        source.finished_at = timezone.now()
    except UserError as error:
        source.failure, source.finished_at = clean_text(str(error)), timezone.now()
        raise
    finally:
        source.save(update_fields=["notes", "failure", "queries", "finished_at", "undone_at"])


def _import_contents(source: Import, contents: Contents, choices: Choices, progress: Progress) -> None:
    signing: dict[str, Any] = {
        "scale": choices.scale,
        "editor": choices.editor,
        "model_labelled": choices.model_labelled,
    }
    for folder in contents.collections:
        exchange.check_collection(folder, scale=choices.scale)
    if contents.posts:
        read_into(source, contents.path, progress, choices.reading, contents.posts)
    for folder in contents.collections:
        _note(source, exchange.import_collection(folder, progress, **signing))
    for file in contents.judgments:
        _note(source, exchange.import_judgments(file, progress, depth=choices.depth, **signing))
    if names := [file.name for file in contents.passed_over]:
        source.notes.append(clean_text(f"Not part of a collection, so not read: {', '.join(names[:20])}."))
    if not (source.posts or source.accounts or source.erased or source.notes) and (
        first := source.left_out.order_by("pk").first()
    ):
        raise UserError(f"Nothing could be read. {first}")


def _note(source: Import, imported: exchange.Imported) -> None:
    source.notes.append(clean_text(str(imported)))
    source.queries += imported.query_keys


def import_upload(progress: Progress, source: int, upload: int, choices: dict[str, Any]) -> str:
    """The job. An upload that fails is kept, so that it can be tried again."""
    record = Import.objects.get(pk=source)
    if progress.checkpoint.get("done"):
        return record.summary
    if record.undone_at:
        raise UserError("This import has been undone. Upload the file again.")
    with unpacked_upload(upload) as path:
        run_import(record, path, msgspec.convert(choices, Choices), progress)
    progress.checkpoint["done"] = True
    progress.save_checkpoint()
    discard_upload(upload)
    return record.summary


def undo(progress: Progress, source: int) -> str:
    """Also a job. The import's queries go first, since their grades would keep its posts."""
    from twitrank.posts.undo import undo_import  # it loads numpy, which no other import needs

    record = Import.objects.filter(pk=source).first()
    if record is None:
        raise UserError(f"There is no import number {source}. `twitrank import --list` shows them.")
    if record.undone_at:
        return "It has been undone already."
    if not record.can_be_undone:
        raise UserError(f"Import {source} added no posts and no queries, so there is nothing to undo.")
    outcome = ""
    if record.queries:
        gone = withdraw_queries(record.queries, progress)
        outcome = f"Queries removed: {gone:,} of {len(record.queries):,}. "
    outcome += str(undo_import(record, progress))
    record.notes.append(f"Undone. {outcome}")
    record.save(update_fields=["notes"])
    return outcome
