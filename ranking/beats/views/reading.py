"""A beat's own page, and what each reader chooses about it."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from ranking.beats import readers
from ranking.beats.access import as_chosen, visible_beat
from ranking.beats.summary import describe
from ranking.news.display.selection import Selection
from ranking.news.forms import whole_number
from ranking.news.models import NewsState
from ranking.news.views.events import listing_context
from twitrank.people.access import Role, current_user, reader_page, requires

_SWITCHES = ("follows", "on_board")


@reader_page
@require_safe
def beat_page(request: HttpRequest, beat_id: int) -> HttpResponse:
    beat, state = visible_beat(request, beat_id), NewsState.current()
    selection = replace(Selection.parse(request.GET), beat=as_chosen(beat))
    context = {"beat": beat, "rules": describe(beat), "title": beat.name}
    last_seen = None
    if request.user.is_authenticated:
        person = current_user(request)
        [reader] = readers.readers_for(person, [beat])
        context |= {"reader": reader, "may_change": beat.may_be_changed_by(person)}
        last_seen = reader.last_story
        if not selection.is_narrowed:
            readers.note_seen(reader, state.last_story)
    return render(request, "beats/page.html", listing_context(request, selection, state, last_seen) | context)


@requires(Role.READER)
@require_POST
def choose(request: HttpRequest, beat_id: int) -> HttpResponse:
    """`seen` is the last story that the page had, so that one which came meanwhile stays new."""
    beat, person = visible_beat(request, beat_id), current_user(request)
    if switches := {name: request.POST[name] == "1" for name in _SWITCHES if name in request.POST}:
        readers.note(person, beat, **switches)
    if seen := request.POST.get("seen", "").lstrip("0"):
        [reader] = readers.readers_for(person, [beat])
        readers.note_seen(reader, min(whole_number("seen", seen), NewsState.current().last_story))
    return redirect(beat if "to_its_page" in request.POST else "beats:board")
