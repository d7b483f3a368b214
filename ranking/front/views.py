from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from judging.queries.models import Query
from ranking.front.golive.steps import LIVE_SOURCE
from ranking.front.setup import setup_steps
from ranking.news.display.cards import find_card
from ranking.news.display.listings import current_listing
from ranking.news.display.notices import notices_for
from ranking.news.display.selection import Selection
from ranking.news.forms import optional_id
from ranking.news.models import NewsState
from ranking.search.panel import search_panel
from twitrank.ops.expiry import daily_expiry, preview_expiry, start_expiry
from twitrank.ops.forms import ExpiryForm
from twitrank.people.access import Role, current_user, reader_page, requires
from twitrank.posts.models import StoreState


@reader_page
def front_page(request: HttpRequest) -> HttpResponse:
    """With ?story= the news column opens with that story, to stand beside its search."""
    if getattr(request.user, "is_admin", False) and not StoreState.current().posts:
        return setup(request)  # type: ignore[return-value]
    state = NewsState.current()
    listing = current_listing(Selection(), state)
    story_id = optional_id(request.GET.get("story", ""))
    chosen = find_card(story_id) if story_id else None
    lead_words = listing.cards[0].search_words if listing.cards else ""
    context = {
        "chosen": chosen,
        "stories": listing.html("news/_column.html", without=chosen.story.pk if chosen else None),
        "search_panel": search_panel(request, fallback=lead_words or _latest_query()),
        **notices_for(request, state, listing),
    }
    return render(request, "front/front.html", context)


def _latest_query() -> str:
    return Query.objects.order_by("-pk").values_list("words", flat=True).first() or ""


@requires(Role.ADMIN)
def setup(request: HttpRequest) -> HttpResponse:
    admin, form = current_user(request), ExpiryForm(request.POST or (request.GET if "days" in request.GET else None))
    if form.is_valid() and request.method == "POST":
        return redirect(start_expiry(user=admin, **form.cleaned_data))
    context = {
        "live_source": LIVE_SOURCE.label,
        "stages": setup_steps(admin),
        "posts": StoreState.current().posts,
        "form": form,
        "preview": preview_expiry(form.cleaned_data["days"]) if form.is_valid() else "",
        "expiry": daily_expiry(),
    }
    return render(request, "front/setup.html", context)
