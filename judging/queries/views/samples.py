from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from judging.projects.selection import chosen_project, project_parameter
from judging.queries.sample_form import SampleForm
from judging.queries.samples import start_sample
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.jobs.started import show_on
from twitrank.people.access import Role, current_user, requires


@requires(Role.ADMIN)
def new_sample(request: HttpRequest) -> HttpResponse:
    project = chosen_project(request)
    if not project.labels_news:
        if request.method == "POST":
            raise UserError(gettext("Samples are for projects that label news."))
        return redirect(reverse("queries:list") + project_parameter(project))
    form = SampleForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "queries/sample.html", {"form": form, "project": project})
    job = start_sample(project, current_user(request), **form.cleaned_data)
    return show_on(reverse("queries:list") + project_parameter(project), job)
