"""Saving a beat, with a preview of what it would have caught."""

from typing import Any

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from ranking.beats.access import changeable_beat, visible_beat
from ranking.beats.forms import RULE_FIELDS, BeatForm, WatchForm
from ranking.beats.models import LONGEST_NAME, Beat
from ranking.beats.preview import preview
from ranking.beats.summary import describe
from ranking.news.forms import optional_id
from twitrank.core.lanes import Lane, lane
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires
from twitrank.posts.models import Account


@requires(Role.READER)
@require_http_methods(["GET", "HEAD", "POST"])
def new_beat(request: HttpRequest) -> HttpResponse:
    return _form_page(request, Beat(), _starting_point(request))


@requires(Role.READER)
@require_http_methods(["GET", "HEAD", "POST"])
def edit_beat(request: HttpRequest, beat_id: int) -> HttpResponse:
    return _form_page(request, changeable_beat(request, beat_id), {})


@requires(Role.READER)
@require_POST
def remove_beat(request: HttpRequest, beat_id: int) -> HttpResponse:
    beat = changeable_beat(request, beat_id)
    beat.delete()
    messages.success(request, gettext("Removed the beat “{beat}”.", beat=beat))
    return redirect("beats:board")


@requires(Role.READER)
@require_POST
@lane(Lane.SEARCHES)
def preview_beat(request: HttpRequest) -> HttpResponse:
    form = WatchForm(request.POST)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        context |= {"rules": describe(form.instance), "preview": preview(form.instance.watch)}
    return render(request, "beats/_preview.html", context)


def _form_page(request: HttpRequest, beat: Beat, initial: dict[str, Any]) -> HttpResponse:
    given = request.POST if request.method == "POST" else None
    form = BeatForm(given, instance=beat, initial=initial, person=current_user(request))
    if form.is_valid():
        try:
            with transaction.atomic():
                return redirect(form.save())
        except IntegrityError:  # taken since the form was checked
            form.add_error("name", gettext("There is already a beat called “{beat}”.", beat=beat))
    return render(request, "beats/form.html", {"form": form, "beat": beat}, status=400 if form.errors else 200)


def _starting_point(request: HttpRequest) -> dict[str, Any]:
    """What the reader was looking at: another beat to `copy`, or the news or a search as they had narrowed it."""
    if copied := request.GET.get("copy"):
        beat = visible_beat(request, copied)
        return model_to_dict(beat, [*RULE_FIELDS, "sureness", "importance"]) | {
            "name": gettext("{beat} (copy)", beat=beat)
        }
    words = request.GET.get("q", "").strip()
    account = Account.objects.filter(pk=optional_id(request.GET.get("account", "")) or 0).first()
    return {
        "name": (words or str(account or ""))[:LONGEST_NAME],
        "words": words,
        "accounts": f"@{account.handle}" if account and account.handle else "",
        "language": request.GET.get("language", ""),
    }
