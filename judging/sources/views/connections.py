from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from judging.sources import connections, tasks
from judging.sources.budget import MonthlyBudget, dollars, prices, search_estimate
from judging.sources.follows import allow_following_experts
from judging.sources.forms import KEY_FORMS, BudgetForm
from judging.sources.models import CONNECTABLE, Connection, Fetch, StreamState
from judging.sources.rechecks import fetched_posts
from judging.sources.views.costs import ask_before_spending
from twitrank.jobs.queue import enqueue
from twitrank.people.access import Role, current_user, requires
from twitrank.platforms.records import PLATFORMS


@requires(Role.ADMIN)
def overview(request: HttpRequest) -> HttpResponse:
    return _page(request)


@requires(Role.ADMIN)
@require_POST
@sensitive_post_parameters()
def connect(request: HttpRequest, platform: str) -> HttpResponse:
    form = KEY_FORMS[platform](request.POST, prefix=platform)
    if connections.is_set_by_environment(platform):
        messages.error(request, f"{PLATFORMS[platform]}'s keys come from the environment. Change them there.")
    elif "forget" in request.POST:
        connections.save_keys(platform, {}, Connection.of(platform).server)
        connections.wake(platform)
        messages.success(request, f"{PLATFORMS[platform]}'s keys are forgotten.")
    elif form.is_valid():
        server = form.cleaned_data.pop("server", "")
        connections.save_keys(platform, form.cleaned_data, server)
        return _test(request, platform)
    else:
        return _page(request, {platform: form})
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
    if allowed and platform == "x":
        what = f"Follow the experts on X, at up to {dollars(search_estimate(100))} for each 100 posts, in every month."
        if page := ask_before_spending(request, what, MonthlyBudget().left(), reverse("sources:overview")):
            return page
    allow_following_experts(platform, allowed)
    return redirect("sources:overview")


@requires(Role.ADMIN)
@require_POST
def recheck(request: HttpRequest, platform: str) -> HttpResponse:
    title = f"Read fetched posts again on {PLATFORMS[platform]}"
    if platform == "x":
        count = fetched_posts(platform).count()
        what = f"Read {count:,} fetched posts again, to follow deletions and edits."
        if page := ask_before_spending(request, what, prices().of(count), reverse("sources:overview")):
            return page
    user, arguments = current_user(request), {"platform": platform}
    return redirect(enqueue(tasks.recheck, title=title, key=f"recheck:{platform}", user=user, arguments=arguments))


@requires(Role.ADMIN)
@require_POST
def set_budget(request: HttpRequest) -> HttpResponse:
    form = BudgetForm(request.POST)
    if not form.is_valid():
        return _page(request, {"budget": form})
    Connection.change("x", **form.cleaned_data)
    connections.try_again("x")
    connections.wake("x")
    messages.success(request, f"X may now cost up to {dollars(form.cleaned_data['monthly_budget'])} a month.")
    return redirect("sources:overview")


def _test(request: HttpRequest, platform: str) -> HttpResponse:
    connection = connections.check_connection(platform)
    messages.add_message(request, messages.SUCCESS if connection.works else messages.ERROR, connection.status)
    return redirect("sources:overview")


def _page(request: HttpRequest, refused: dict[str, Form] | None = None) -> HttpResponse:
    refused, budget = refused or {}, MonthlyBudget()
    context = {
        "cards": [_card(platform, refused.get(platform)) for platform in CONNECTABLE],
        "stream": StreamState.current(),
        "budget_form": refused.get("budget") or BudgetForm(initial={"monthly_budget": budget.limit()}),
        "spent": dollars(budget.spent()),
        "left": dollars(budget.left()),
        "prices": prices(),
    }
    return render(request, "sources/overview.html", context, status=400 if refused else 200)


def _card(platform: str, form: Form | None) -> dict[str, Any]:
    connection = Connection.of(platform)
    following = Fetch.objects.filter(platform=platform, due_at__isnull=False).exclude(kind=Fetch.Kind.ONCE)
    return {
        "platform": platform,
        "connection": connection,
        "form": form or KEY_FORMS[platform](prefix=platform, initial={"server": connection.server}),
        "has_keys": connections.has_keys(platform),
        "from_environment": connections.is_set_by_environment(platform),
        "server": connections.server_of(platform).partition("://")[2],
        "unusable": connections.why_unusable(platform),
        "events": following.exclude(query=None).values("query").distinct().count(),
        "accounts": following.exclude(account=None).count(),
        "has_posts": fetched_posts(platform).exists(),
    }
