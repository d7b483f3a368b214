from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from judging.feeds.models import Feed, Headline
from judging.projects.selection import chosen_project
from judging.queries.forms import SuggestionForm
from judging.queries.models import Suggestion
from judging.queries.suggestions import review
from twitrank.core.translation import gettext, ngettext
from twitrank.people.access import Role, current_user, requires

A_PAGE = 50
HEADLINES_SHOWN = 4

State = Suggestion.State


@requires(Role.ADMIN)
def suggested(request: HttpRequest) -> HttpResponse:
    state = State.DISMISSED if request.GET.get("show") == "dismissed" else State.OPEN
    first_headlines = Headline.objects.order_by("published_at", "pk").only("text", "link", "outlet")
    headlines = Prefetch("headlines", first_headlines[:HEADLINES_SHOWN], to_attr="first_headlines")
    chosen, page = _ids(request, "chosen"), None
    if request.method == "POST":
        shown = _ids(request, "shown")
        found = Suggestion.objects.select_related("post").prefetch_related(headlines).in_bulk(shown)
        forms = [SuggestionForm(request.POST, instance=found[pk], prefix=str(pk)) for pk in shown if pk in found]
        if _apply(request, forms, chosen):
            return redirect(request.get_full_path())
        messages.error(request, gettext("Nothing was changed. Put right what is marked below."))
    else:
        listed = review.recent_suggestions(state).select_related("post").prefetch_related(headlines)
        page = Paginator(listed, A_PAGE).get_page(request.GET.get("page"))
        forms = [SuggestionForm(instance=suggestion, prefix=str(suggestion.pk)) for suggestion in page]
    context = {
        "project": chosen_project(request),
        "page": page,
        "forms": forms,
        "chosen": chosen,
        "dismissed": state == State.DISMISSED,
        "suggested": review.recent_suggestions().count(),
        "working": Headline.objects.filter(awaits_grouping=True).exists()
        or Feed.objects.filter(checked_at=None, paused=False).exists(),
    }
    return render(request, "queries/suggested.html", context)


def _ids(request: HttpRequest, name: str) -> list[int]:
    return [int(text) for text in request.POST.getlist(name)[: 2 * A_PAGE] if text.isdecimal() and len(text) < 18]


def _apply(request: HttpRequest, forms: list[SuggestionForm], chosen: list[int]) -> bool:
    """Keep the edits in every row, then act on the ticked ones. False if a row must be put right first."""
    action = request.POST.get("action")
    on_their_way_out = chosen if action == "dismiss" else []
    edited = [form for form in forms if f"{form.prefix}-words" in request.POST and form.has_changed()]
    if not all(form.is_valid() or form.instance.pk in on_their_way_out for form in edited):
        return False
    for form in filter(SuggestionForm.is_valid, edited):
        Suggestion.objects.filter(pk=form.instance.pk).update(edited=True, **form.cleaned_data)

    if action == "save":
        messages.success(request, gettext("Your edits are saved."))
    elif not chosen:
        messages.warning(request, gettext("No suggestion was ticked."))
    elif action == "accept":
        report_added(request, *review.accept(chosen, chosen_project(request), current_user(request)))
    elif action == "dismiss":
        messages.success(request, gettext("Dismissed {count}.", count=review.set_state(chosen, State.DISMISSED)))
    elif action == "restore":
        messages.success(request, gettext("Brought back {count}.", count=review.set_state(chosen, State.OPEN)))
    return True


def report_added(request: HttpRequest, new: int, repeats: int) -> None:
    added = (
        ngettext(
            "Added {count} query. Its posts are being drawn.",
            "Added {count} queries. Their posts are being drawn.",
            new,
        )
        if new
        else gettext("Nothing was added.")
    )
    already = gettext(" Already there: {repeats}.", repeats=repeats) if repeats else ""
    messages.add_message(request, messages.SUCCESS if new else messages.INFO, added + already)
