"""The admin's pages for posts of known grade, and each editor's accuracy on them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from judging.desk.final_grades import candidates_of
from judging.desk.forms import KnownGradeForm
from judging.desk.known_grades import accuracies, known_in, set_known
from judging.desk.models import Editor, KnownGrade
from judging.desk.views.cards import CandidateCard
from judging.projects.selection import chosen_project, project_parameter
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires


@requires(Role.ADMIN)
def known_grades(request: HttpRequest) -> HttpResponse:
    project = chosen_project(request)
    listed = known_in(project).select_related("query", "candidate__post__account").order_by("query", "pk")
    page = Paginator(listed, 25).get_page(request.GET.get("page"))
    return render(request, "desk/known.html", {"project": project, "page": page, "accuracies": accuracies(project)})


@requires(Role.ADMIN)
def known_grade(request: HttpRequest, pk: int) -> HttpResponse:
    candidate = get_object_or_404(candidates_of().select_related("query__project", "post__account"), pk=pk)
    query, known = candidate.query, KnownGrade.objects.filter(pk=pk).first()
    query.project.refuse_if_archived()
    if "remove" in request.POST:
        KnownGrade.objects.filter(pk=pk).delete()
        messages.success(
            request, gettext("The post is no longer used as a check. Its grade stands, as a decision in review.")
        )
        return redirect(reverse("desk:known") + project_parameter(query.project))
    form = KnownGradeForm(candidate, known, request.POST if request.method == "POST" else None)
    if form.is_valid():
        admin, given = Editor.named(current_user(request).username), form.cleaned_data
        try:
            set_known(admin, query, form.decision(), given["replaces"], given["explanation"])
        except UserError as error:
            messages.error(request, gettext("Not saved: {error}", error=error))
            return redirect(request.path)
        messages.success(request, gettext("The post’s grade is known now. Editors are checked against it."))
        return redirect(f"{query.get_absolute_url()}#posts")
    context = {"query": query, "card": CandidateCard(candidate), "form": form, "known": known}
    return render(request, "desk/known_grade.html", context)
