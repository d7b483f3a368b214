"""What an open page asks every few seconds."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from ranking.news.display.cards import StoryCard
from ranking.news.display.event_cards import EventCard, find_event, headline_mark
from ranking.news.display.event_page import current_page
from ranking.news.display.listings import event_listing
from ranking.news.display.selection import Selection
from ranking.news.forms import optional_id, whole_number
from ranking.news.models import Action, Decision, NewsState, Report
from twitrank.people.access import reader_page

_MOST_SHOWN = 300
_LINE_COLUMNS = (
    "pk",
    "story",
    "story__event",
    "story__fact_check",
    "story__event__fact_check",
    "story__event__title",
    "figures",
)


class _Line(NamedTuple):
    """A post that the page shows, as it stands now."""

    post: int
    story: int
    event: int
    mark: str
    event_mark: str
    event_title: str
    figures: dict[str, int] | None

    @property
    def mark_as_head(self) -> str:
        return headline_mark(self.event_mark, self.event_title, self.mark)


@reader_page
@require_safe
def changes(request: HttpRequest) -> JsonResponse:
    """The page sends the keys of the posts `shown`, and the `last_story` that the site had when it was made.

    Only a later story or another toll is new: what a pin, a split or a new order brings onto the page is not.
    """
    selection, state = Selection.of(request), NewsState.current()
    if request.GET.get("revision") == str(state.revision):
        return JsonResponse({"revision": str(state.revision)})
    shown = [whole_number("shown", key) for key in request.GET.get("shown", "").split(",")[:_MOST_SHOWN] if key]
    visible = Report.objects.filter(pk__in=shown, story__hidden=False)
    lines = list(map(_Line._make, visible.values_list(*_LINE_COLUMNS)))
    last_story = optional_id(request.GET.get("last_story", "")) or 0
    new = _new_developments(_cards(request, selection, state), lines, last_story)
    known = {line.event for line in lines}
    return JsonResponse(
        {
            "revision": str(state.revision),
            "events": len(new.keys() - known),
            "developments": sum(new[event] for event in new.keys() & known),
            "marks": {line.post: {"story": line.mark, "event": line.mark_as_head} for line in lines},
        }
    )


def _cards(request: HttpRequest, selection: Selection, state: NewsState) -> Sequence[EventCard]:
    """Those that the page would have now: one `event`'s, or the `top` so many of a listing."""
    if "event" not in request.GET:
        return event_listing(selection, state).cards[: optional_id(request.GET.get("top", ""))]
    event = find_event(whole_number("event", request.GET["event"]))
    card = event and current_page(event, selection.until).card
    return [card] if card else []


def _new_developments(cards: Sequence[EventCard], lines: Sequence[_Line], last_story: int) -> Counter[int]:
    """How many each event has."""
    splits = Decision.objects.filter(action=Action.SPLIT, other__gt=last_story)
    split_off = set(splits.values_list("other", flat=True))

    def is_new(development: StoryCard) -> bool:
        story, first_story = development.story, development.credit.first_story
        if shown := [line.figures or {} for line in lines if line.story == story.pk]:
            figures = story.lead.report.figures or {}
            return not any(figures.items() <= known.items() for known in shown)
        return first_story > last_story and first_story not in split_off

    return Counter(card.event.pk for card in cards for development in card.developments if is_new(development))
