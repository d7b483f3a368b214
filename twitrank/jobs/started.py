"""A job is shown on the page where it was started, which names it in its address."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme

from twitrank.jobs.models import Job

_PARAMETER = "job"


def show_on(page: str, job: Job) -> HttpResponse:
    """`page` is an address, or the name of one."""
    address = urlsplit(resolve_url(page))
    parameters = QueryDict(address.query, mutable=True)
    parameters[_PARAMETER] = str(job.pk)
    return redirect(f"{address.path}?{parameters.urlencode()}")


def page_of(request: HttpRequest, otherwise: str) -> str:
    """The page that sent a form which several pages have."""
    referrer = request.headers.get("Referer", "")
    return referrer if url_has_allowed_host_and_scheme(referrer, request.get_host()) else otherwise


def started_job(request: HttpRequest) -> Job | None:
    wanted = request.GET.get(_PARAMETER, "")
    return Job.objects.filter(pk=wanted).first() if wanted.isdecimal() and len(wanted) < 19 else None
