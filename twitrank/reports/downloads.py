"""A report's page gives each of its tables and charts as a file, at its own address with `?download=NAME`."""

import io
import zipfile
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render

from twitrank.core.charts import Chart
from twitrank.core.translation import gettext
from twitrank.reports.latex import as_latex
from twitrank.reports.svg import as_svg
from twitrank.reports.tables import Table, as_csv

Exhibit = Table | Chart
Files = dict[str, Callable[[], str]]  # what makes each file, by its name

_EVERYTHING = "report.zip"
_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tex": "application/x-tex",
    "svg": "image/svg+xml",
    "zip": "application/zip",
}


def files_of(exhibits: Iterable[Exhibit]) -> Files:
    files: Files = {}
    for each in exhibits:
        if isinstance(each, Table):
            files |= {f"{each.name}.csv": partial(as_csv, each), f"{each.name}.tex": partial(as_latex, each)}
        else:
            files[f"{each.name}.svg"] = partial(as_svg, each)
    return files


def exhibits_in(value: object) -> list[Exhibit]:
    """The tables and charts in a template's context, and in its lists and dictionaries."""
    if isinstance(value, Table | Chart):
        return [value]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [exhibit for each in inner for exhibit in exhibits_in(each)]


def render_report(request: HttpRequest, template: str, context: Mapping[str, Any], **pinned: int) -> HttpResponseBase:
    """The page, or the file that is asked for. `pinned` parameters keep its downloads to the report that it shows."""
    if not (name := request.GET.get("download")):
        same_report = request.GET.copy()
        for parameter, value in pinned.items():
            same_report[parameter] = str(value)
        return render(request, template, {**context, "same_report": same_report})
    files = files_of(exhibits_in(context))
    if name in files:
        content = files[name]().encode()
    elif name == _EVERYTHING and files:
        content = _zipped(files)
    else:
        raise Http404(gettext("This report has no such table or chart."))
    kind = _TYPES[name.rpartition(".")[2]]
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type=kind)


def _zipped(files: Files) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, make in files.items():
            archive.writestr(name, make())
    return packed.getvalue()
