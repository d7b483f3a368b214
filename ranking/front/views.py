from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from judging.queries.models import Query
from ranking.front.setup import setup_steps
from ranking.news.models import NewsState
from twitrank.ops.expiry import daily_expiry, preview_expiry, start_expiry
from twitrank.ops.forms import ExpiryForm
from twitrank.people.access import Role, current_user, reader_page, requires
from twitrank.posts.models import StoreState


@reader_page
def front_page(request: HttpRequest) -> HttpResponse:
    if getattr(request.user, "is_admin", False) and not StoreState.current().posts:
        return setup(request)  # type: ignore[return-value]
    return render(request, "front/front.html", {"news_state": NewsState.current(), "latest_query": _latest_query})


def _latest_query() -> str:
    """The template calls it only while there is no lead story to search for."""
    return Query.objects.order_by("-pk").values_list("words", flat=True).first() or ""


@requires(Role.ADMIN)
def setup(request: HttpRequest) -> HttpResponse:
    admin, form = current_user(request), ExpiryForm(request.POST or (request.GET if "days" in request.GET else None))
    if form.is_valid() and request.method == "POST":
        return redirect(start_expiry(user=admin, **form.cleaned_data))
    context = {
        "stages": setup_steps(admin),
        "posts": StoreState.current().posts,
        "form": form,
        "preview": preview_expiry(form.cleaned_data["days"]) if form.is_valid() else "",
        "expiry": daily_expiry(),
    }
    return render(request, "front/setup.html", context)
