from collections.abc import Iterable
from contextlib import suppress

import msgspec
from django.conf import settings
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.exchange.labels import only_news_project
from judging.exchange.lifecycle import can_be_undone
from judging.imports import tasks
from judging.imports.dispatch import Choices
from judging.imports.forms import ChoicesForm
from judging.imports.preview import preview_upload
from judging.imports.states import state_of
from judging.projects.selection import chosen_project
from twitrank.core import sql
from twitrank.core.errors import UserError
from twitrank.core.lanes import Lane, lane
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.files.spreadsheet import csv_pieces
from twitrank.jobs.models import Job, Upload
from twitrank.jobs.queue import enqueue
from twitrank.jobs.uploads import MAX_UPLOAD_BYTES, discard_upload, save_upload
from twitrank.people.access import Role, current_user, requires
from twitrank.platforms.registry import all_platforms
from twitrank.posts import csv_export
from twitrank.posts.formats.folders import archive_file_pattern
from twitrank.posts.models import Import, StoreState


@requires(Role.ADMIN)
def imports(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            upload = save_upload(_files_of(request))
        except UserError as error:
            messages.error(request, str(error))
            return redirect("imports:list")
        return redirect(_preview_address(upload.pk, request.POST.get("holds") == "headlines"))
    history = Import.objects.select_related("created_by", "job").defer("job__log", "job__checkpoint").order_by("-pk")
    page = Paginator(history, 25).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": [(source, state_of(source)) for source in page],
        "stored": StoreState.current().posts,
        "platforms": [platform for platform in all_platforms() if platform.formats_help],
        "archive_files": archive_file_pattern(),
        "max_bytes": MAX_UPLOAD_BYTES,
        "max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "imports/list.html", context)


def _preview_address(upload: int, headlines: bool) -> str:
    return reverse("imports:preview", args=[upload], query={"holds": "headlines"} if headlines else None)


def _files_of(request: HttpRequest) -> list[tuple[str, UploadedFile]]:
    """Django keeps only a file's own name, so the page sends the paths within a folder beside them."""
    in_folder = request.FILES.getlist("folder")
    paths = [str(file.name) for file in in_folder]
    with suppress(msgspec.DecodeError):
        sent = msgspec.json.decode(request.POST.get("paths", ""), type=list[str])
        paths = sent if len(sent) == len(paths) else paths
    loose = [(str(file.name), file) for file in request.FILES.getlist("files")]
    return [*loose, *zip(paths, in_folder, strict=True)]


@requires(Role.ADMIN)
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    upload = Upload.objects.filter(pk=pk).first()
    if started := Import.objects.filter(job__in=Job.objects.active().filter(key=_job_key(pk))).first():
        return redirect(started)
    if upload is None or not upload.chunks.exists():
        messages.info(request, gettext("That upload has been imported or discarded."))
        return redirect("imports:list")
    form = ChoicesForm(request.POST if request.method == "POST" else None, initial={"project": chosen_project(request)})
    action = request.POST.get("action")
    if action == "discard":
        discard_upload(pk)
        return redirect("imports:list")
    is_valid = form.is_valid()
    choices = Choices(headlines=True) if request.GET.get("holds") == "headlines" else form.choices()
    if is_valid and action == "import":
        return redirect(_start(request, upload, choices))
    found = preview_upload(upload, choices)
    if found.labels and not form.initial["project"].labels_news:
        form.initial["project"] = only_news_project() or form.initial["project"]
    form.offer_columns(found.header, found.recognised)
    return render(
        request,
        "imports/preview.html",
        {"upload": upload, "preview": found, "fields": form.groups(labels=found.labels)},
    )


def _job_key(upload: int) -> str:
    return f"import-upload-{upload}"


@transaction.atomic
def _start(request: HttpRequest, upload: Upload, choices: Choices) -> Import:
    user = current_user(request)
    source = Import.objects.create(name=upload.name, created_by=user)
    source.job = enqueue(
        tasks.import_upload,
        title=gettext("Import {name}", name=upload.name),
        key=_job_key(upload.pk),
        user=user,
        arguments={"source": source.pk, "upload": upload.pk, "choices": msgspec.to_builtins(choices)},
    )
    source.save(update_fields=["job"])
    return source


@requires(Role.ADMIN)
def report(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Import.objects.select_related("created_by", "job"), pk=pk)
    kept = source.job.arguments.get("upload") if source.job and source.failure else None
    if kept and source.job and Upload.objects.filter(pk=kept).exists():
        retry = _preview_address(kept, source.job.arguments.get("choices", {}).get("headlines", False))
    else:
        retry = ""
    context = {
        "source": source,
        "job": source.job,
        "state": state_of(source),
        "can_be_undone": can_be_undone(source),
        "retry": retry,
        "reading": source.reading,
    }
    return render(request, "imports/report.html", context)


@requires(Role.ADMIN)
@lane(Lane.WAITING)
def left_out(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    bad_rows = get_object_or_404(Import, pk=pk).left_out.order_by("pk")
    pages = (bad_rows.filter(pk__in=keys) for keys in sql.key_pages(bad_rows, sql.KEYS_A_QUERY))
    rows = (row for page in pages for row in page.values_list("file", "line", "cause"))
    lines = csv_pieces(("file", "line", "cause"), ((file, line or None, cause) for file, line, cause in rows))
    return _download(f"import-{pk}-left-out.csv", lines)


@requires(Role.ADMIN)
@lane(Lane.WAITING)
def export(request: HttpRequest) -> StreamingHttpResponse:
    return _download("posts.csv", csv_pieces(csv_export.HEADER, csv_export.post_rows(Progress())))


def _download(name: str, lines: Iterable[str]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(map("".join, sql.chunks(lines, 500)), "text/csv; charset=utf-8", headers=headers)


@requires(Role.ADMIN)
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Import, pk=pk)
    if source.job and source.job.is_active:
        messages.error(request, gettext("This import is still at work. Cancel it, or wait for it to end."))
    elif can_be_undone(source):
        source.job = enqueue(
            tasks.undo_import,
            title=gettext("Undo the import of {name}", name=source.name),
            key=f"undo-import-{pk}",
            user=current_user(request),
            arguments={"source": pk},
        )
        source.save(update_fields=["job"])
    return redirect(source)
