"""What an open page asks every few seconds."""

from collections.abc import Sequence

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from ranking.news.display.event_cards import EventCard, find_event
from ranking.news.display.event_page import current_page
from ranking.news.display.listings import event_listing
from ranking.news.display.selection import Selection
from ranking.news.forms import optional_id, whole_number
from ranking.news.models import Action, Decision, NewsState, Report
from ranking.news.models.edited import gravest
from twitrank.people.access import reader_page

_MOST_SHOWN = 300


@reader_page
@require_safe
def changes(request: HttpRequest) -> JsonResponse:
    """The page sends the keys of the posts `shown`, and the `last_story` that the site had when it was made.

    Only a later story is new: what a pin, a split or a new order brings onto the page is not.
    """
    selection, state = Selection.parse(request.GET), NewsState.current()
    if request.GET.get("revision") == str(state.revision):
        return JsonResponse({"revision": str(state.revision)})
    shown = [whole_number("shown", key) for key in request.GET.get("shown", "").split(",")[:_MOST_SHOWN] if key]
    visible = Report.objects.filter(pk__in=shown, story__hidden=False)
    rows = list(visible.values_list("pk", "story__event", "story__fact_check", "story__event__fact_check"))
    known = {event for _, event, _, _ in rows}
    last_story = optional_id(request.GET.get("last_story", "")) or 0
    new = _new_developments(_cards(request, selection, state), last_story)
    return JsonResponse(
        {
            "revision": str(state.revision),
            "events": len(new.keys() - known),
            "developments": sum(new[event] for event in new.keys() & known),
            "marks": {key: {"story": own, "event": gravest(own, of_event)} for key, _, own, of_event in rows},
        }
    )


def _cards(request: HttpRequest, selection: Selection, state: NewsState) -> Sequence[EventCard]:
    """Those that the page would have now: one `event`'s, or the `top` so many of a listing."""
    if "event" not in request.GET:
        return event_listing(selection, state).cards[: optional_id(request.GET.get("top", ""))]
    event = find_event(whole_number("event", request.GET["event"]))
    card = event and current_page(event, selection.until).card
    return [card] if card else []


def _new_developments(cards: Sequence[EventCard], last_story: int) -> dict[int, int]:
    """How many each event has, if any."""
    stories = {card.event.pk: {each.credit.first_story for each in card.developments} for card in cards}
    later = {story for found in stories.values() for story in found if story > last_story}
    splits = Decision.objects.filter(action=Action.SPLIT, other__in=later)
    later -= set(splits.values_list("other", flat=True))
    return {event: len(found & later) for event, found in stories.items() if found & later}
