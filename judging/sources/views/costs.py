from collections.abc import Mapping
from decimal import ROUND_FLOOR, Decimal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import get_text_list

from judging.sources.budget import MonthlyBudget, dollars
from twitrank.core.translation import gettext


def ask_before_spending(
    request: HttpRequest, what: str, estimates: Mapping[MonthlyBudget, Decimal], back: str
) -> HttpResponse | None:
    """A page with the price and the same form to send again, unless this request comes from that page."""
    if "agreed" in request.POST:
        return None
    left = {budget: budget.left() for budget in estimates}
    context = {
        "what": what,
        "platforms": get_text_list([budget.label for budget in estimates], gettext("and")),
        "estimate": dollars(sum(estimates.values(), Decimal(0)), ROUND_FLOOR),
        "left": dollars(sum(left.values(), Decimal(0)), ROUND_FLOOR),
        "short": any(estimates[budget] > left[budget] for budget in estimates),
        "fields": [(name, value) for name, values in request.POST.lists() for value in values],
        "back": back,
    }
    return render(request, "sources/spend.html", context)
