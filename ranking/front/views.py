from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from judging.projects.models import Project
from judging.queries.models import Query
from ranking.front.golive.steps import LIVE_SOURCE
from ranking.front.setup import setup_steps
from ranking.news.display.cards import find_card
from ranking.news.display.event_cards import find_event, load_event_cards
from ranking.news.display.listings import event_listing
from ranking.news.display.notices import notices_for
from ranking.news.display.selection import Selection
from ranking.news.event_words import search_words
from ranking.news.forms import optional_id
from ranking.news.models import NewsState
from ranking.search.panel import search_panel
from twitrank.jobs.started import show_on
from twitrank.ops.expiry import daily_expiry, preview_expiry, start_expiry
from twitrank.ops.forms import ExpiryForm
from twitrank.people.access import Role, current_user, reader_page, requires
from twitrank.posts.models import StoreState


@reader_page
def front_page(request: HttpRequest) -> HttpResponse:
    """With ?event= or ?story= the news column opens with that one, to stand beside its search."""
    if getattr(request.user, "is_admin", False) and not StoreState.current().posts:
        return setup(request)  # type: ignore[return-value]
    state = NewsState.current()
    listing = event_listing(Selection(), state)
    chosen, event_id = _chosen(request)
    event_id = event_id or (listing.cards[0].event.pk if listing.cards else None)
    context = {
        "searching": chosen or request.GET.get("q"),
        "column": listing.html("news/_column.html", chosen=chosen, without=event_id if chosen else None),
        "search_panel": search_panel(request, fallback=search_words(event_id) if event_id else _latest_query()),
        **notices_for(request, state),
    }
    return render(request, "front/front.html", context)


def _chosen(request: HttpRequest) -> tuple[str, int | None]:
    """The card that was asked for, and its event."""
    story_id, event_id = (optional_id(request.GET.get(name, "")) for name in ("story", "event"))
    if story_id and (story := find_card(story_id)):
        return render_to_string("news/_card.html", {"card": story}), story.story.event_id
    if event_id and (event := find_event(event_id)):
        for card in load_event_cards([event.pk]):
            return render_to_string("news/_event.html", {"card": card, "depth": 3, "leading": True}), event.pk
    return "", None


def _latest_query() -> str:
    """Readers see it, so it never comes from a project that is kept to its members."""
    shared = Query.objects.filter(project__open_to_all=True, project__asks=Project.Asks.RELEVANCE)
    return shared.order_by("-pk").values_list("words", flat=True).first() or ""


@requires(Role.ADMIN)
def setup(request: HttpRequest) -> HttpResponse:
    admin, form = current_user(request), ExpiryForm(request.POST or (request.GET if "days" in request.GET else None))
    if form.is_valid() and request.method == "POST":
        return show_on(request.path, start_expiry(user=admin, **form.cleaned_data))
    context = {
        "live_source": LIVE_SOURCE.label,
        "stages": setup_steps(admin),
        "posts": StoreState.current().posts,
        "form": form,
        "preview": preview_expiry(form.cleaned_data["days"]) if form.is_valid() else "",
        "expiry": daily_expiry(),
    }
    return render(request, "front/setup.html", context)
