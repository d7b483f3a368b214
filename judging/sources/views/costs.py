from decimal import Decimal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from judging.sources.budget import MonthlyBudget, dollars


def ask_before_spending(request: HttpRequest, what: str, estimate: Decimal, back: str) -> HttpResponse | None:
    """A page with the price and the same form to send again, unless this request comes from that page."""
    if "agreed" in request.POST:
        return None
    left = MonthlyBudget().left()
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    context = {"what": what, "estimate": dollars(estimate), "left": dollars(left), "short": estimate > left}
    return render(request, "sources/spend.html", context | {"fields": fields, "back": back})
