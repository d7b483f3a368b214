"""Carries uploaded files from the web process to a worker, through the database."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.core.files import File
from django.utils import timezone

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.archives import safe_relative_path
from twitrank.jobs.models import Upload, UploadChunk

MAX_UPLOAD_BYTES = 2 * 1024**3
KEPT_FOR = timedelta(days=7)  # long enough to retry a job that failed
_CHUNK_BYTES = 1024**2  # each is a transaction of its own, short enough for a grade to wait behind
_MAX_DEPTH = 10


def save_upload(files: Iterable[tuple[str, File]]) -> Upload:
    """Keep files under their relative paths, which a browser sends for a folder."""
    named = [(_safe_path(path), file) for path, file in files]
    if not named:
        raise UserError(gettext("Choose a file to upload."))
    if len({path.casefold() for path, _ in named}) < len(named):
        raise UserError(
            gettext("Two of these files have the same name. Rename one, or upload them one after the other.")
        )
    size = sum(file.size for _, file in named)
    if size > MAX_UPLOAD_BYTES:
        raise UserError(
            gettext("An upload may hold {limit} GB. Use `twitrank import` for more.", limit=MAX_UPLOAD_BYTES // 1024**3)
        )

    tops = sorted({path.partition("/")[0] for path, _ in named})
    upload = Upload.objects.create(
        name=tops[0] + (gettext(" and {count} more", count=len(tops) - 1) if tops[1:] else ""), size=size
    )
    for path, file in named:
        file.seek(0)
        UploadChunk.objects.create(upload=upload, path=path, data=file.read(_CHUNK_BYTES))
        while data := file.read(_CHUNK_BYTES):
            UploadChunk.objects.create(upload=upload, path=path, data=data)
    return upload


@contextmanager
def unpacked_upload(upload_id: int, max_chunks: int | None = None) -> Iterator[Path]:
    """The upload on this machine's disk: its one file or folder, or else a folder that holds them all."""
    chunks = list(UploadChunk.objects.filter(upload=upload_id).order_by("pk").values_list("pk", "path")[:max_chunks])
    if not chunks:
        raise UserError(gettext("The uploaded file is no longer kept. Upload it again."))
    with tempfile.TemporaryDirectory(prefix="twitrank-") as scratch:
        folder = Path(scratch) / "upload"
        for pk, path in chunks:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("ab") as file:
                file.write(UploadChunk.objects.get(pk=pk).data)
        tops = list(folder.iterdir())
        yield tops[0] if len(tops) == 1 else folder


def discard_upload(upload_id: int) -> None:
    for pk in list(UploadChunk.objects.filter(upload=upload_id).values_list("pk", flat=True)):
        UploadChunk.objects.filter(pk=pk).delete()
    Upload.objects.filter(pk=upload_id).delete()


def discard_stale_uploads() -> None:
    for stale in Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR):
        discard_upload(stale.pk)


def _safe_path(path: str) -> str:
    return "/".join(safe_relative_path(path).parts[-_MAX_DEPTH:]) or "upload"
