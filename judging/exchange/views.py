import io
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from judging.desk.final_grades import has_model_labels, open_disagreements
from judging.exchange import exports, tasks
from judging.exchange.collection import write_collection
from judging.exchange.forms import ImportForm
from twitrank.core.lanes import Lane, lane
from twitrank.core.progress import Progress
from twitrank.jobs.queue import enqueue
from twitrank.jobs.uploads import save_upload
from twitrank.people.access import Role, current_user, requires
from twitrank.people.models import User
from twitrank.posts.models import Import

_COLLECTION = "collection.zip"
_WRITERS: dict[str, Callable[..., None]] = {
    "judgments.csv": exports.write_judgments,
    "queries.csv": exports.write_queries,
}
# These name no editor, so they are always fit to publish.
_ANONYMOUS_WRITERS = {
    "qrels.txt": exports.write_qrels,
    "topics.txt": exports.write_topics,
    "quepid.csv": exports.write_quepid,
}


@requires(Role.ADMIN)
def judgments(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        return redirect(_start_import(current_user(request), **form.cleaned_data))
    context = {"form": form, "disagreements": open_disagreements(), "model_labelled": has_model_labels()}
    return render(request, "exchange/judgments.html", context)


def _start_import(user: User, file: UploadedFile, **options: Any) -> Import:
    upload = save_upload([(str(file.name), file)])
    with transaction.atomic():
        source = Import.objects.create(name=upload.name, created_by=user)
        source.job = enqueue(
            tasks.import_judgments,
            title=f"Import judgments from {upload.name}",
            user=user,
            arguments={"upload_id": upload.pk, "source": source.pk, **options},
        )
        source.save(update_fields=["job"])
    return source


@requires(Role.ADMIN)
@lane(Lane.WAITING)
def download(request: HttpRequest, name: str) -> FileResponse:
    if name not in (_COLLECTION, *_WRITERS, *_ANONYMOUS_WRITERS):
        raise Http404
    publish = "publish" in request.GET
    # Written whole before it is sent, so that a failure is an error page and never a file that is cut short.
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    if name == _COLLECTION:
        _zip_collection(file, publish)
    else:
        _write_text(file, name, publish)
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=f"published-{name}" if publish else name)
    response["Open-Disagreements"] = open_disagreements()
    return response


def _write_text(file: IO[bytes], name: str, publish: bool) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    if name in _WRITERS:
        _WRITERS[name](text, Progress(), publish=publish)
    else:
        _ANONYMOUS_WRITERS[name](text, Progress())
    text.detach()


def _zip_collection(file: IO[bytes], publish: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "collection"
        write_collection(folder, Progress(), publish=publish)
        with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as packed:
            shutil.copyfileobj(packed, file)
