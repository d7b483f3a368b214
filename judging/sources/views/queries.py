from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from judging.queries.models import Candidate, Query
from judging.sources import fetches, follows
from judging.sources.budget import budget_of, dollars
from judging.sources.connections import can_search, why_unusable
from judging.sources.forms import FetchForm
from judging.sources.status import statuses
from judging.sources.views.costs import ask_before_spending
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import Role, requires
from twitrank.platforms.keywords import Keywords
from twitrank.platforms.registry import APIS, PLATFORMS


@requires(Role.ADMIN)
def results(request: HttpRequest, pk: int) -> HttpResponse:
    """The table in a query's panel, which renews itself while a source is at work.

    `known` is how many candidates the rest of the page shows. With another number, that is told to renew itself too.
    """
    context = _results_of(get_object_or_404(Query, pk=pk))
    known = str(Candidate.objects.filter(query=pk).count())  # read last, so that a fetch that is over is counted whole
    response = render(request, "sources/_results.html", context | {"known": known})
    return response if request.GET.get("known") == known else trigger_client_event(response, "candidates-changed")


@requires(Role.ADMIN)
@require_POST
def fetch(request: HttpRequest, pk: int) -> HttpResponse:
    query, form = get_object_or_404(Query, pk=pk), FetchForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
        return redirect(query)
    platforms, posts, follow = form.cleaned_data["platforms"], form.cleaned_data["posts"], "follow" in request.POST
    if budgets := list(filter(None, map(budget_of, dict.fromkeys(platforms)))):
        paid = get_text_list([budget.label for budget in budgets], gettext("and"))
        verb = gettext("Follow") if follow else gettext("Fetch")
        what = gettext(
            "{verb} “{query}” on {paid}, for up to {posts:,} posts.", verb=verb, query=query, paid=paid, posts=posts
        )
        estimates = {budget: budget.search_estimate(posts) for budget in budgets}
        if page := ask_before_spending(request, what, estimates, query.get_absolute_url()):
            return page
    problems = []
    for platform in platforms:
        try:
            if follow:
                follows.follow_query(query, platform, posts if APIS[platform].prices else None)
            else:
                fetches.fetch_query(query, platform, posts)
        except UserError as error:
            problems.append(str(error))
    for problem in dict.fromkeys(problems):
        messages.error(request, problem)
    return redirect(query.get_absolute_url() + ("" if problems else "#sources"))


@requires(Role.ADMIN)
@require_POST
def stop(request: HttpRequest, pk: int) -> HttpResponse:
    query = get_object_or_404(Query, pk=pk)
    fetches.stop(query.fetches.all(), gettext("Stopped by an admin."))
    return redirect(f"{query.get_absolute_url()}#sources")


def panel_of(query: Query) -> dict[str, object]:
    """For an admin's page about one query: fetch it, follow it, and see what each source brought."""
    return _results_of(query) | {
        "sources": list(map(_source, APIS)),
        "paid": get_text_list([PLATFORMS[platform] for platform, api in APIS.items() if api.prices], gettext("and")),
        "demand": Keywords(query.words).demand(),
    }


def _source(platform: str) -> dict[str, object]:
    budget = budget_of(platform)
    return {
        "platform": platform,
        "label": PLATFORMS[platform],
        "unusable": why_unusable(platform),
        "price": dollars(budget.search_estimate(100)) if budget else "",
        "can_search": can_search(platform),
    }


def _results_of(query: Query) -> dict[str, object]:
    rows = statuses(query.fetches.order_by("platform", "kind"))
    return {"query": query, "rows": rows, "active": any(row.fetch.is_active for row in rows)}
