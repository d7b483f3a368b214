"""The briefing is all in its address, so it can be passed on, and shows the events as they stand when it is opened."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header, urlencode
from django.views.decorators.http import require_safe

from ranking.beats.access import visible_beat
from ranking.beats.briefings.contents import MOST_EVENTS, compile_briefing
from ranking.beats.briefings.formats import FORMATS
from ranking.beats.forms import BriefingForm
from ranking.beats.models import Beat
from ranking.news.forms import whole_number
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import reader_data, reader_of

_MOVES = {"up": -1, "down": 1, "remove": None}


@reader_data
@require_safe
def briefing_page(request: HttpRequest) -> HttpResponse:
    form = BriefingForm(request.GET)
    if not form.is_valid():
        raise UserError(" ".join(f"{name}: {cause}" for name, causes in form.errors.items() for cause in causes))
    given = form.cleaned_data
    beat = visible_beat(request, given["beat"]) if given["beat"] else None
    since = given["since"] or timezone.now() - timedelta(days=1)
    event_ids = beat.event_ids_since(since) if beat else _ticked(request)
    title = given["title"] or (gettext("Briefing: {beat}", beat=beat) if beat else gettext("Briefing"))

    if move := next((move for move in _MOVES if move in request.GET), None):
        moved = whole_number(move, request.GET[move])
        wanted = {"title": title, "event": _rearranged(event_ids, moved, _MOVES[move]), "format": given["format"]}
        return redirect(f"{request.path}?{urlencode(wanted, doseq=True)}#{move}-{moved}")

    briefing, site = compile_briefing(title, event_ids[:MOST_EVENTS]), request.build_absolute_uri("/").rstrip("/")
    if extension := given["download"]:
        name = f"briefing-{timezone.localdate()}.{extension}"
        headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
        return HttpResponse(FORMATS[extension].write(briefing, site), FORMATS[extension].content_type, headers=headers)
    context = {
        "briefing": briefing,
        "left_out": len(event_ids[MOST_EVENTS:]),
        "formats": FORMATS,
        "format": given["format"],
        "written": FORMATS[given["format"]].write(briefing, site),
        "beat": beat,
        "since": since,
        "beats": Beat.objects.visible_to(reader_of(request)),
    }
    return render(request, "beats/briefing/page.html", context)


def _ticked(request: HttpRequest) -> list[int]:
    return list(dict.fromkeys(whole_number("event", each) for each in request.GET.getlist("event")))


def _rearranged(event_ids: list[int], moved: int, step: int | None) -> list[int]:
    others = [each for each in event_ids if each != moved]
    if step and moved in event_ids:
        others.insert(max(event_ids.index(moved) + step, 0), moved)
    return others
