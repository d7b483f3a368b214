"""The admin's pages for experts: who they are, pins and bans, and the parameters."""

from datetime import datetime
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from ranking.news.forms import ParametersForm, optional_id
from ranking.news.models import Expert, ExpertChoice, ExpertSettings
from ranking.news.training.pins_and_bans import banned_experts, choose, find_account, note_change
from ranking.news.views.report import language_context, news_versions
from twitrank.core.charts import Chart, Series, line_chart
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.people.access import Role, requires
from twitrank.posts.models import Account
from twitrank.reports.downloads import render_report
from twitrank.reports.tables import Figure, Row, Table, count, share

_PAGE_SIZE = 50
_CHOICES = {
    "pin": (True, gettext_lazy("is pinned")),
    "ban": (False, gettext_lazy("is banned")),
    "release": (None, gettext_lazy("is left to its PA score")),
}


def _pa_curve(report: dict[str, Any]) -> Chart:
    """Among few candidates professionalism decides, so the experts need not be the first k."""
    candidates = report["candidates"]
    k = sum(candidate["above_the_cut"] for candidate in candidates)
    is_one_cut = k and all(candidate["above_the_cut"] for candidate in candidates[:k])
    lines = {gettext("PA score"): [candidate["pa"] for candidate in candidates]}
    if report["cut_by_professionalism"]:
        lines[gettext("Professionalism")] = [candidate["professionalism"] for candidate in candidates]
        lines[gettext("Professionalism needed")] = [0.5] * len(candidates)
    else:
        lines[gettext("Moving average")] = [candidate["moving_average"] for candidate in candidates]
    series = [Series(label, range(1, len(candidates) + 1), values) for label, values in lines.items()]
    return line_chart(
        gettext("PA score by rank"),
        series,
        gettext("Rank"),
        gettext("Score"),
        marker=(k, f"k = {k}") if is_one_cut else None,
    )


def _candidates_table(candidates: list[dict[str, Any]]) -> Table:
    rows = [
        Row(
            each["name"],
            [
                *(count(rank), Figure(each["pa"], spec=".2f"), share(each["professionalism"])),
                *(Figure(each["activity"], spec=".1f"), count(int(each["expert"]))),
            ],
        )
        for rank, each in enumerate(candidates, 1)
    ]
    columns = [
        gettext("Account"),
        gettext("Rank"),
        "PA",
        gettext("Professionalism"),
        gettext("Posts a day"),
        gettext("Expert"),
    ]
    return Table("candidates", gettext("Candidates by PA score"), columns, rows, gettext("Experts are marked 1."))


@requires(Role.ADMIN)
def experts_page(request: HttpRequest) -> HttpResponseBase:
    version = news_versions().filter(live=True).first()
    choices = list(ExpertChoice.objects.select_related("account").order_by("-pinned", "account__handle_key"))
    context: dict[str, Any] = language_context(request, version) | {"choices": choices}
    if version:
        candidates, changed_at = context["report"]["candidates"], ExpertSettings.current().changed_at
        experts = Expert.objects.filter(version=version, language=context["language"]).defer("increment")
        learned = {expert.account_id: expert for expert in experts}
        pinned = {choice.account_id: choice.pinned for choice in choices}
        rows = [
            each | {"rank": rank, "pinned": pinned.get(each["account"]), "learned": learned.get(each["account"])}
            for rank, each in enumerate(candidates, 1)
        ]
        context |= {
            "page": Paginator(rows, _PAGE_SIZE).get_page(request.GET.get("page")),
            "curve": candidates and _pa_curve(context["report"]),
            "candidates": _candidates_table(candidates),
            "banned": list(banned_experts(version).values()),
            "stale": changed_at and changed_at > datetime.fromisoformat(version.report["started_at"]),
        }
    return render_report(request, "news/experts/list.html", context)


@requires(Role.ADMIN)
@require_POST
def choose_expert(request: HttpRequest) -> HttpResponse:
    """A row's button is named for the choice, and its value is the account; the form for a handle gives none."""
    choice = next((name for name in _CHOICES if name in request.POST), None)
    if choice is None:
        raise BadRequest(gettext("Choose pin, ban or release."))
    key, (pinned, outcome) = request.POST[choice], _CHOICES[choice]
    try:
        if key.isdecimal():
            account = get_object_or_404(Account, pk=optional_id(key))
        else:
            account = find_account(request.POST.get("handle", ""))
    except UserError as error:
        messages.error(request, str(error))
    else:
        choose([account], pinned)
        messages.success(
            request, gettext("{account} {outcome}, from the next training on.", account=account, outcome=outcome)
        )
    return redirect(reverse("news:experts", query=request.GET))


@requires(Role.ADMIN)
def parameters_page(request: HttpRequest) -> HttpResponse:
    form = ParametersForm(request.POST if request.method == "POST" else None, instance=ExpertSettings.current())
    if "defaults" in request.POST or form.is_valid():
        with transaction.atomic():
            (ExpertSettings(pk=1) if "defaults" in request.POST else form.instance).save()
            note_change()
        messages.success(request, gettext("The parameters are saved."))
        return redirect("news:experts")
    return render(request, "news/experts/parameters.html", {"form": form})
