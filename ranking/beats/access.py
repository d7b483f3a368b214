"""Finding a beat for whoever asks. One that they may not see is as one that does not exist."""

from functools import partial

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from ranking.beats.catch import caught_stories
from ranking.beats.models import LONGEST_NAME, Beat
from ranking.news.display.selection import ChosenBeat
from ranking.news.forms import optional_id
from twitrank.people.access import current_user, reader_of


def visible_beat(request: HttpRequest, wanted: int | str) -> Beat:
    """By its number, or else by its name. The caller's own goes before a shared one of the same name."""
    beats, text = Beat.objects.visible_to(reader_of(request)), str(wanted)
    beat = beats.filter(pk=number).first() if (number := optional_id(text)) else None
    if beat is None and isinstance(wanted, str) and text.isprintable() and len(text) <= LONGEST_NAME:
        beat = beats.filter(name__iexact=text).order_by("shared").first()
    if beat is None:
        raise Http404("There is no such beat, or it is somebody else’s private one.")
    return beat


def changeable_beat(request: HttpRequest, beat_id: int) -> Beat:
    beat = visible_beat(request, beat_id)
    if not beat.may_be_changed_by(current_user(request)):
        raise PermissionDenied("Only a beat’s owner or an admin can change it. You can save a copy of your own.")
    return beat


def as_chosen(beat: Beat) -> ChosenBeat:
    return ChosenBeat(beat.pk, beat.name, beat.get_absolute_url(), beat.changed_at, partial(caught_stories, beat.rules))


def find_chosen(request: HttpRequest, wanted: str) -> ChosenBeat:
    return as_chosen(visible_beat(request, wanted))
