from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.sources import fetches, follows, tasks
from judging.sources.accounts import handles_in
from judging.sources.budget import budget_of
from judging.sources.connections import wake
from judging.sources.forms import AccountsForm
from judging.sources.models import Fetch
from judging.sources.status import FetchStatus, statuses
from judging.sources.views.costs import ask_before_spending
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.jobs.queue import enqueue
from twitrank.jobs.started import show_on
from twitrank.people.access import Role, current_user, requires
from twitrank.platforms.registry import APIS, PLATFORMS
from twitrank.posts.models import Account


@requires(Role.ADMIN)
def account_list(request: HttpRequest) -> HttpResponse:
    form = AccountsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _collect(request, form)
        except UserError as error:
            form.add_error("platform", str(error))
    accounts = Account.objects.filter(pk__in=Fetch.objects.values("account")).order_by("handle_key", "pk")
    page = Paginator(accounts, 50).get_page(request.GET.get("page"))
    rows: dict[int | None, list[FetchStatus]] = {account.pk: [] for account in page}
    for row in statuses(Fetch.objects.filter(account__in=rows).order_by("kind")):
        rows[row.fetch.account_id].append(row)
    listed = [(each, rows[each.pk], any(row.fetch.is_active for row in rows[each.pk])) for each in page]
    context = {"form": form, "page": page, "listed": listed}
    return render(request, "sources/accounts.html", context, status=400 if form.errors else 200)


@requires(Role.ADMIN)
@require_POST
def follow(request: HttpRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(Account, pk=pk, platform__in=APIS)
    if "stop" in request.POST:
        fetches.stop(account.fetches.all(), gettext("Stopped by an admin."))
        return redirect("sources:accounts")
    if budget := budget_of(account.platform):
        what = gettext(
            "Follow @{handle} on {label}, in every month, until you stop it.", handle=account.handle, label=budget.label
        )
        if page := ask_before_spending(request, what, {budget: budget.left()}, reverse("sources:accounts")):
            return page
    try:
        fetches.require_usable(account.platform)
    except UserError as error:
        messages.error(request, str(error))
    else:
        follows.follow_account(account)
        wake(account.platform)
    return redirect("sources:accounts")


def _collect(request: HttpRequest, form: AccountsForm) -> HttpResponse:
    asked = form.cleaned_data
    fetches.require_usable(asked["platform"])
    if budget := budget_of(asked["platform"]):
        accounts = len(handles_in(asked["text"])) or asked["most"]
        posts_each = asked["posts_each"]
        what = gettext(
            "Find up to {accounts} accounts on {label}, and fetch up to {posts_each:,} posts from each.",
            accounts=accounts,
            label=budget.label,
            posts_each=posts_each,
        )
        if asked["follow"]:
            what += gettext(" Following them will cost more, in every month, up to the budget.")
        estimate = budget.timelines_estimate(accounts, posts_each)
        if page := ask_before_spending(request, what, {budget: estimate}, request.path):
            return page
    title = gettext("Find accounts on {platforms}", platforms=PLATFORMS[asked["platform"]])
    job = enqueue(tasks.collect_accounts, title=title, user=current_user(request), arguments=asked)
    return show_on(request.path, job)
