import io
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from judging.desk.final_grades import has_model_labels, open_disagreements
from judging.exchange import exports, tasks
from judging.exchange.collection import write_collection
from judging.exchange.forms import ImportForm
from judging.exchange.labels import write_labels
from judging.projects.models import Project
from judging.projects.selection import chosen_project, several_projects
from twitrank.core.lanes import Lane, lane
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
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
_ANONYMOUS_WRITERS: dict[str, Callable[..., None]] = {
    "labels.csv": write_labels,
    "labels-and-split.csv": partial(write_labels, whole=True),
    "qrels.txt": exports.write_qrels,
    "topics.txt": exports.write_topics,
    "quepid.csv": exports.write_quepid,
}


@requires(Role.ADMIN)
def judgments(request: HttpRequest) -> HttpResponse:
    project = chosen_project(request)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    del form.fields["depth" if project.labels_news else "test_percent"]
    if project.labels_news:
        form.fields["file"].help_text = gettext(
            "A table with the columns post_id, news and, if you have it, importance."
        )
        form.fields["scale"].help_text = gettext(
            "For an importance that is not 1 to 3, such as: 1=1, 2=1, 3=2, 4=3, 5=3."
        )
    if form.is_valid():
        project.refuse_if_archived()
        key = project.pk if several_projects() else None
        return redirect(_start_import(current_user(request), project=key, **form.cleaned_data))
    context = {
        "project": project,
        "form": form,
        "disagreements": open_disagreements(project.queries.all()),
        "model_labelled": has_model_labels(project.queries.all()),
    }
    return render(request, "exchange/judgments.html", context)


def _start_import(user: User, file: UploadedFile, **options: Any) -> Import:
    upload = save_upload([(str(file.name), file)])
    with transaction.atomic():
        source = Import.objects.create(name=upload.name, created_by=user)
        source.job = enqueue(
            tasks.import_judgments,
            title=gettext("Import judgments from {name}", name=upload.name),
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
    project, publish = chosen_project(request), "publish" in request.GET
    # Written whole before it is sent, so that a failure is an error page and never a file that is cut short.
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    if name == _COLLECTION:
        _zip_collection(file, project, publish)
    else:
        _write_text(file, name, project, publish)
    file.seek(0)
    parts = (
        slugify(project.name, allow_unicode=True) if several_projects() else "",
        "published" if publish else "",
        name,
    )
    response = FileResponse(file, as_attachment=True, filename="-".join(part for part in parts if part))
    response["Open-Disagreements"] = open_disagreements(project.queries.all())
    return response


def _write_text(file: IO[bytes], name: str, project: Project, publish: bool) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    if name in _WRITERS:
        _WRITERS[name](text, Progress(), project=project, publish=publish)
    else:
        _ANONYMOUS_WRITERS[name](text, Progress(), project=project)
    text.detach()


def _zip_collection(file: IO[bytes], project: Project, publish: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "collection"
        write_collection(folder, Progress(), project=project, publish=publish)
        with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as packed:
            shutil.copyfileobj(packed, file)
