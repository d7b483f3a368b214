import re

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from ranking.news import doubtful, editing
from ranking.news.models import RATINGS, NewsMark, Standing, Story
from ranking.news.reading.cards import load_cards
from ranking.news.reading.selection import whole_number
from twitrank.error_pages import wants_json
from twitrank.errors import UserError
from twitrank.people.access import Role, current_user, requires

_STORY_ADDRESS = re.compile(r"/news/(\d{1,18})/")
_MARKS = {
    "news": (True, "Marked as news. It will be in a story in a moment."),
    "not-news": (False, "Marked as not news. You can take that back under “News or not”."),
    "clear": (None, "The mark is gone, and the model decides again."),
}
_SWITCHES = {
    "pin": (editing.pin, True, "Pinned to the top."),
    "unpin": (editing.pin, False, "No longer pinned."),
    "hide": (editing.hide, True, "Hidden from readers. It is listed under “Hidden stories”."),
    "show": (editing.hide, False, "Readers can see it again."),
}


@requires(Role.EDITOR)
@require_POST
def edit_story(request: HttpRequest, story_id: int) -> HttpResponse:
    action = request.POST.get("action", "")
    try:
        if action == "split":
            new = editing.split(story_id, [whole_number("post", key) for key in request.POST.getlist("post")])
            messages.success(request, "These posts are now a story of their own.")
            return redirect(new)
        messages.success(request, _apply(story_id, action, request.POST.get("other", "")))
    except UserError as error:
        messages.error(request, str(error))
    return _back(request)


def _apply(story_id: int, action: str, other: str) -> str:
    if action in _SWITCHES:
        switch, position, result = _SWITCHES[action]
        switch(story_id, position)
        return result
    if action in Standing.values or action == "unmark":
        editing.set_standing(story_id, "" if action == "unmark" else action)
        return "The mark is gone." if action == "unmark" else f"Marked as {action}."
    if other:
        address = _STORY_ADDRESS.search(other)
        editing.merge(story_id, whole_number("The other story's number", address[1] if address else other.strip()))
        return "The two stories are now one."
    raise UserError("Choose what to do with the story.")


@requires(Role.EDITOR)
@require_POST
def mark_post(request: HttpRequest, key: int) -> HttpResponse:
    """Takes `mark`, `rating` (empty to clear it), or both."""
    mark, rating = request.POST.get("mark"), request.POST.get("rating")
    if mark not in _MARKS and (mark is not None or rating is None):
        raise UserError(f"mark must be one of: {', '.join(_MARKS)}.")
    result = ""
    if rating is not None:
        value = whole_number("rating", rating, max(RATINGS)) if rating else None
        editing.rate_post(key, current_user(request), value)
        result = "Your rating is saved." if value else "Your rating is gone."
    if mark:
        is_news, result = _MARKS[mark]
        editing.mark_post(key, current_user(request), is_news)
    if wants_json(request):
        return JsonResponse({"saved": True})
    messages.success(request, result)
    return _back(request)


@requires(Role.EDITOR)
@require_safe
def doubtful_posts(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").strip()[:200]
    before = whole_number("before", request.GET["before"]) if request.GET.get("before") else None
    queue = doubtful.matching(words, before) if words else doubtful.waiting(before)
    own = NewsMark.objects.filter(editor=current_user(request), post__deleted=False)
    context = {
        "words": words,
        "queue": queue,
        "ratings": RATINGS,
        "recent": own.select_related("post__account").order_by("-marked_at")[:10],
    }
    return render(request, "news/doubtful.html", context)


@requires(Role.EDITOR)
@require_safe
def hidden_stories(request: HttpRequest) -> HttpResponse:
    hidden = Story.objects.filter(settled=True, hidden=True).order_by("-changed_at").values_list("pk", flat=True)
    page = Paginator(hidden, 30).get_page(request.GET.get("page"))
    return render(request, "news/hidden.html", {"page": page, "cards": load_cards(page, hidden_too=True)})


def _back(request: HttpRequest) -> HttpResponse:
    """To the page that the form was on, unless that was a story that is no more."""
    address = request.POST.get("next", "")
    story = _STORY_ADDRESS.match(address)
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
    return redirect(address if is_ours and (not story or Story.objects.filter(pk=story[1]).exists()) else "/news/")
