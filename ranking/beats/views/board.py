"""Several beats side by side, and the list of all that a reader may see."""

from http import HTTPStatus
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ranking.beats import readers
from ranking.beats.access import as_chosen
from ranking.beats.models import Beat, Reader
from ranking.beats.summary import describe
from ranking.news.display.fragments import this_minute
from ranking.news.display.listings import event_listing
from ranking.news.display.selection import Selection
from ranking.news.models import NewsState
from twitrank.people.access import Role, current_user, requires
from twitrank.people.models import User

_MOST_COLUMNS = 12
_EVENTS_A_COLUMN = 8


class Column(NamedTuple):
    beat: Beat
    new_events: int  # or with a new development
    events: str  # as HTML


@requires(Role.READER)
@require_safe
def board_page(request: HttpRequest) -> HttpResponse:
    listed = _readers(current_user(request))
    rows = [(reader, describe(reader.beat)) for reader in listed]
    return render(request, "beats/board.html", {"rows": rows, **_board(listed, NewsState.current())})


@requires(Role.READER)
@require_safe
def columns(request: HttpRequest) -> HttpResponse:
    """What the open board asks for every few seconds."""
    state = NewsState.current()
    if request.GET.get("edition") == _edition(state):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return render(request, "beats/_columns.html", _board(_readers(current_user(request)), state))


def _readers(person: User) -> list[Reader]:
    return readers.readers_for(person, list(Beat.objects.visible_to(person).select_related("owner")))


def _edition(state: NewsState) -> str:
    return f"{state.revision}-{this_minute()}"


def _board(listed: list[Reader], state: NewsState) -> dict[str, Any]:
    chosen = [reader for reader in listed if reader.on_board]
    return {
        "columns": [_column(reader, state) for reader in chosen[:_MOST_COLUMNS]],
        "left_off": len(chosen[_MOST_COLUMNS:]),
        "edition": _edition(state),
        "last_story": state.last_story,
    }


def _column(reader: Reader, state: NewsState) -> Column:
    if reader.last_story is None:
        readers.note_seen(reader, state.last_story)
    listing = event_listing(Selection(order="latest", beat=as_chosen(reader.beat)), state)
    new_events = sum(card.newest_story > (reader.last_story or 0) for card in listing.cards)
    events = listing.html("beats/_column.html", top=_EVENTS_A_COLUMN, last_seen=reader.last_story)
    return Column(reader.beat, new_events, events)
