from decimal import ROUND_FLOOR
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from judging.sources import connections, logins, tasks
from judging.sources.budget import MonthlyBudget, budget_of, dollars
from judging.sources.follows import allow_following_experts
from judging.sources.forms import BudgetForm, KeysForm
from judging.sources.models import Connection, Fetch, StreamStatus
from judging.sources.rechecks import fetched_posts
from judging.sources.views.costs import ask_before_spending
from twitrank.core.translation import gettext
from twitrank.jobs.queue import enqueue
from twitrank.jobs.started import show_on
from twitrank.people.access import Role, current_user, requires
from twitrank.platforms.registry import APIS, PLATFORMS


@requires(Role.ADMIN)
def overview(request: HttpRequest) -> HttpResponse:
    return _page(request)


@requires(Role.ADMIN)
@require_POST
@sensitive_post_parameters()
def connect(request: HttpRequest, platform: str) -> HttpResponse:
    form = KeysForm(platform, request.POST)
    if logins.is_set_by_environment(platform):
        messages.error(
            request,
            gettext("{platforms}'s keys come from the environment. Change them there.", platforms=PLATFORMS[platform]),
        )
    elif "forget" in request.POST:
        connections.save_keys(platform, {}, Connection.of(platform).server)
        connections.wake(platform)
        messages.success(request, gettext("{platforms}'s keys are forgotten.", platforms=PLATFORMS[platform]))
    elif form.is_valid():
        server = form.cleaned_data.pop("server", "")
        if problem := connections.why_keep_old_keys(platform, form.cleaned_data, server):
            form.add_error(None, gettext("{problem} Nothing was changed.", problem=problem))
            return _page(request, platform, form)
        connections.save_keys(platform, form.cleaned_data, server)
        return _test(request, platform)
    else:
        return _page(request, platform, form)
    return redirect("sources:overview")


@requires(Role.ADMIN)
@require_POST
def test(request: HttpRequest, platform: str) -> HttpResponse:
    return _test(request, platform)


@requires(Role.ADMIN)
@require_POST
def follow_experts(request: HttpRequest, platform: str) -> HttpResponse:
    allowed = request.POST.get("allow") == "yes"
    if allowed and (reason := connections.why_unusable(platform)):
        messages.error(request, reason)
        return redirect("sources:overview")
    if allowed and (budget := budget_of(platform)):
        price = dollars(budget.search_estimate(100))
        what = gettext(
            "Follow the experts on {label}, at up to {price} for each 100 posts, in every month.",
            label=budget.label,
            price=price,
        )
        if page := ask_before_spending(request, what, {budget: budget.left()}, reverse("sources:overview")):
            return page
    allow_following_experts(platform, allowed)
    return redirect("sources:overview")


@requires(Role.ADMIN)
@require_POST
def recheck(request: HttpRequest, platform: str) -> HttpResponse:
    title = gettext("Read fetched posts again on {platforms}", platforms=PLATFORMS[platform])
    if budget := budget_of(platform):
        count = fetched_posts(platform).count()
        what = gettext("Read {count:,} fetched posts again, to follow deletions and edits.", count=count)
        if page := ask_before_spending(request, what, {budget: budget.prices.of(count)}, reverse("sources:overview")):
            return page
    user, arguments = current_user(request), {"platform": platform}
    job = enqueue(tasks.recheck, title=title, key=f"recheck:{platform}", user=user, arguments=arguments)
    return show_on("sources:overview", job)


@requires(Role.ADMIN)
@require_POST
def set_budget(request: HttpRequest, platform: str) -> HttpResponse:
    if not APIS[platform].prices:
        raise Http404
    form = BudgetForm(platform, request.POST)
    if not form.is_valid():
        return _page(request, platform, form)
    limit = form.cleaned_data["monthly_budget"]
    Connection.change(platform, monthly_budget=limit)
    connections.try_again(platform)
    connections.wake(platform)
    messages.success(
        request,
        gettext(
            "{platforms} may now cost up to {dollars} a month.", platforms=PLATFORMS[platform], dollars=dollars(limit)
        ),
    )
    return redirect("sources:overview")


def _test(request: HttpRequest, platform: str) -> HttpResponse:
    connection = connections.check_connection(platform)
    messages.add_message(request, messages.SUCCESS if connection.works else messages.ERROR, connection.status)
    return redirect("sources:overview")


def _page(request: HttpRequest, platform: str = "", refused: Form | None = None) -> HttpResponse:
    """`refused` is a form of that platform's which has errors."""
    cards = [_card(each, refused if each == platform else None) for each in APIS]
    return render(request, "sources/overview.html", {"cards": cards}, status=200 if refused is None else 400)


def _card(platform: str, refused: Form | None) -> dict[str, Any]:
    api, connection, budget = APIS[platform], Connection.of(platform), budget_of(platform)
    following = Fetch.objects.filter(platform=platform, due_at__isnull=False).exclude(kind=Fetch.Kind.ONCE)
    return {
        "platform": platform,
        "api": api,
        "connection": connection,
        "form": refused if isinstance(refused, KeysForm) else KeysForm(platform, initial={"server": connection.server}),
        "has_keys": logins.has_keys(platform),
        "from_environment": logins.is_set_by_environment(platform),
        "server": logins.server_of(platform).partition("://")[2] if api.takes_server else "",
        "budget": _budget_section(budget, refused) if budget else None,
        "stream_problem": StreamStatus.of(platform).problem if api.stream else "",
        "unusable": connections.why_unusable(platform),
        "events": following.exclude(query=None).values("query").distinct().count(),
        "accounts": following.exclude(account=None).count(),
        "has_posts": fetched_posts(platform).exists(),
    }


def _budget_section(budget: MonthlyBudget, refused: Form | None) -> dict[str, Any]:
    form = BudgetForm(budget.platform, initial={"monthly_budget": budget.limit()})
    return {
        "prices": budget.prices,
        "spent": dollars(budget.spent()),
        "left": dollars(budget.left(), ROUND_FLOOR),
        "form": refused if isinstance(refused, BudgetForm) else form,
    }
