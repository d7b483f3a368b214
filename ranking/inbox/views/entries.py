from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from ranking.inbox.entries import MOST_COUNTED, entries_of, unread_ids, with_items, worth_a_notice
from ranking.inbox.models import Entry
from ranking.inbox.withholding import shown_items
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires

_PAGE_SIZE = 30
_LINES_IN_A_NOTICE = 3
_ID = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)


@requires(Role.READER)
@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    person, before = current_user(request), _id("before", request.GET.get("before"))
    entries = entries_of(person).filter(pk__lt=before) if before else entries_of(person)
    page = list(with_items(entries)[: _PAGE_SIZE + 1])
    context = {
        "entries": page[:_PAGE_SIZE],
        "older": page[_PAGE_SIZE - 1].pk if len(page) > _PAGE_SIZE else None,
        "is_first_page": not before,
        "has_unread": bool(unread_ids(person)),
    }
    return render(request, "inbox/inbox.html", context)


@requires(Role.READER)
@require_safe
def open_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    """Marks it as read, and goes on to the item that was chosen, or else to the only one, or to the message's page."""
    entry = get_object_or_404(Entry.objects.select_related("message"), pk=entry_id, person=current_user(request))
    if not entry.is_read:
        Entry.objects.filter(pk=entry.pk).update(is_read=True)
    paths = dict(shown_items().filter(message=entry.message).exclude(path="").values_list("pk", "path"))
    only = next(iter(paths.values())) if len(set(paths.values())) == 1 else ""
    chosen = paths.get(_id("item", request.GET.get("item")) or 0)
    return redirect(chosen or only or entry.message.path or reverse("inbox:page"))


@requires(Role.READER)
@require_POST
def mark_read(request: HttpRequest) -> HttpResponse:
    """`through` is the newest entry that the page had, so that one which came meanwhile stays unread."""
    entries = Entry.objects.filter(person=current_user(request), is_read=False)
    through = _id("through", request.POST.get("through"))
    (entries if through is None else entries.filter(pk__lte=through)).update(is_read=True)
    return redirect("inbox:page")


@requires(Role.READER)
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    """Open pages ask for this, so that no page's own queries or caches depend on the inbox."""
    unread = unread_ids(current_user(request))
    notices = worth_a_notice(unread) if unread and "notices" in request.GET else []
    return JsonResponse(
        {
            "unread": len(unread),
            "label": f"{MOST_COUNTED - 1}+" if len(unread) == MOST_COUNTED else str(len(unread)),
            "newest": max(unread, default=0),
            "notices": list(map(_notice, notices)),
        }
    )


def _notice(entry: Entry) -> dict[str, Any]:
    items = entry.message.shown  # type: ignore[attr-defined]
    lines = [item.text for item in items] if len(items) != 1 else [items[0].text, items[0].detail]
    body = "\n".join(filter(None, lines[:_LINES_IN_A_NOTICE]))
    return {"id": entry.pk, "title": entry.message.title, "body": body, "url": reverse("inbox:open", args=[entry.pk])}


def _id(name: str, given: str | None) -> int | None:
    try:
        return _ID.clean(given)
    except forms.ValidationError:
        raise UserError(gettext("{name} must be a whole number.", name=name)) from None
