"""Finding a beat for whoever asks. One that they may not see is as one that does not exist."""

from functools import partial

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from ranking.beats.catch import caught_stories
from ranking.beats.models import Beat
from ranking.news.display.selection import ChosenBeat
from twitrank.core.translation import gettext
from twitrank.people.access import current_user, reader_of


def visible_beat(request: HttpRequest, wanted: int | str) -> Beat:
    beats = Beat.objects.visible_to(reader_of(request))
    beat = beats.called(wanted) if isinstance(wanted, str) else beats.filter(pk=wanted).first()
    if beat is None:
        raise Http404(gettext("There is no such beat, or it is somebody else’s private one."))
    return beat


def changeable_beat(request: HttpRequest, beat_id: int) -> Beat:
    beat = visible_beat(request, beat_id)
    if not beat.may_be_changed_by(current_user(request)):
        raise PermissionDenied(
            gettext("Only a beat’s owner or an admin can change it. You can save a copy of your own.")
        )
    return beat


def as_chosen(beat: Beat) -> ChosenBeat:
    return ChosenBeat(beat.pk, beat.name, beat.get_absolute_url(), beat.changed_at, partial(caught_stories, beat.rules))


def find_chosen(request: HttpRequest, wanted: str) -> ChosenBeat:
    return as_chosen(visible_beat(request, wanted))
