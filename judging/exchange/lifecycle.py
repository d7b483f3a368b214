"""Keeps an import's row in the list of imports true, whichever page or command started it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from judging.exchange.report import ImportReport
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.files.reading import Reading
from twitrank.jobs.uploads import discard_upload
from twitrank.posts.models import Import, StoreState
from twitrank.text.unicode import clean_text


@contextmanager
def running(source: Import) -> Iterator[None]:
    """Around the whole of an import. `source` keeps the cause if that raises UserError."""
    refuse_if_undone(source)
    source.notes, source.incomplete, source.failure, source.finished_at = [], False, "", None
    source.reading = Reading()
    try:
        yield
        source.finished_at = timezone.now()
    except UserError as error:
        source.failure, source.finished_at = clean_text(str(error)), timezone.now()
        raise
    finally:
        source.save_with_reading(["notes", "incomplete", "failure", "finished_at"])


def add_report(source: Import, report: ImportReport) -> None:
    source.notes.append(clean_text(str(report)))
    source.incomplete |= not report.complete


def start_undo(source: Import) -> None:
    """From here on the import can add nothing, should it still be running."""
    with transaction.atomic():
        StoreState.lock()
        Import.objects.filter(pk=source.pk, undo_started_at=None).update(undo_started_at=timezone.now())


def refuse_if_undone(source: Import) -> None:
    if not Import.objects.filter(pk=source.pk, undo_started_at=None, undone_at=None).exists():
        raise UserError(gettext("This import has been undone. Import the file again."))


def finish_upload(upload: int, progress: Progress) -> None:
    """A job that is run again after this must not look for its file: it finds "done" in its checkpoint."""
    progress.checkpoint["done"] = True
    progress.save_checkpoint()
    discard_upload(upload)


def can_be_undone(source: Import) -> bool:
    if source.undone_at:
        return False
    records = (source.imported_queries, source.imported_headlines, source.batches)
    return source.can_be_undone or any(rows.exists() for rows in records)
