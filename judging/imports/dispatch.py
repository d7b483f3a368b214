"""Sends what was given to `twitrank import` or the upload page to whatever reads it: posts, judgments or headlines."""

from pathlib import Path
from typing import Any

import msgspec

from judging.exchange.judgment_import import check_collection, import_collection, import_judgments
from judging.exchange.lifecycle import can_be_undone, finish_upload, running, start_undo
from judging.exchange.options import Options
from judging.exchange.recognition import kind_of
from judging.exchange.undo import undo_judgments
from judging.feeds.headline_files import import_headlines, undo_headlines
from judging.imports.contents import Contents, contents_of, headline_files
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.uploads import unpacked_upload
from twitrank.posts.file_import import read_into
from twitrank.posts.formats import ReadOptions
from twitrank.posts.models import Import
from twitrank.text.unicode import clean_text


class Choices(Options, kw_only=True):
    """All that a person can say about an import."""

    headlines: bool = False
    reading: ReadOptions = msgspec.field(default_factory=ReadOptions)


def run_import(source: Import, path: Path, choices: Choices, progress: Progress) -> None:
    """Fills in `source`, which keeps the cause too if this raises UserError."""
    with running(source):
        if choices.headlines:
            with headline_files(path) as files:
                for file in files:
                    source.notes.append(clean_text(import_headlines(source, file, progress)))
        else:
            with contents_of(path) as contents:
                _import_contents(source, contents, choices, progress)


def new_import(path: Path) -> Import:
    return Import.objects.create(name=clean_text(path.absolute().name))


def import_path(path: Path, progress: Progress, choices: Choices | None = None) -> Import:
    """A new import of this file or folder."""
    source = new_import(path)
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
        # Labels that merely lie among posts start no project.
        if contents.posts and choices.project is None and kind_of(file) == "labels":
            source.notes.append(
                clean_text(gettext("{name} has labels of news, and was not read. Import it by itself.", name=file.name))
            )
        else:
            import_judgments(source, file, choices, progress)
    if names := [file.name for file in contents.passed_over]:
        source.notes.append(
            clean_text(gettext("Not part of a collection, so not read: {names}.", names=", ".join(names[:20])))
        )
    read_something = source.posts or source.accounts or source.erased or source.notes
    if not read_something and (first := next(iter(source.reading.left_out.values()), None)):
        raise UserError(gettext("Nothing could be read. {first}", first=first))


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
        raise UserError(
            gettext("There is no import number {source}. `twitrank import --list` shows them.", source=source)
        )
    if record.undone_at:
        return gettext("It has been undone already.")
    if not can_be_undone(record):
        raise UserError(
            gettext(
                "Import {source} has no record of anything that it added, so there is nothing to undo.", source=source
            )
        )
    start_undo(record)
    parts = [undo_judgments(record, progress), undo_headlines(record, progress), str(undo_import(record, progress))]
    outcome = " ".join(filter(None, parts))
    record.notes.append(gettext("Undone. {outcome}", outcome=outcome))
    record.save(update_fields=["notes"])
    return outcome
