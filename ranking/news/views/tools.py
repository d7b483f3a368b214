"""What the editors' panel needs, on the page of a story or an event."""

from typing import Any

from django.http import HttpRequest

from ranking.news import event_queries
from ranking.news.decisions import handover, history, marks
from ranking.news.decisions.actions import LONGEST_TITLE
from ranking.news.display.notices import is_editor
from ranking.news.models import Decision, EditedEvent, Event, FactCheck, Scope, Story
from twitrank.text.unicode import clean_text

_LIMITS = {"reason": marks.LONGEST_REASON, "links": marks.MOST_LINKS, "note": handover.LONGEST_NOTE}
_DRAFT_FIELDS = ("reason", "evidence", "note", "request")
_LONGEST_DRAFT = 20_000


def context(request: HttpRequest, subject: Story | Event) -> dict[str, Any]:
    """For news/tools/_panel.html."""
    if not is_editor(request):
        return {"editing": False}
    seen = Decision.objects.latest_id()
    subject = type(subject).objects.filter(pk=subject.pk).first() or subject  # as it stands with those decisions
    scope = Scope.EVENT if isinstance(subject, Event) else Scope.STORY
    event_id = subject.pk if isinstance(subject, Event) else subject.event_id
    event_is_hidden = EditedEvent.objects.filter(pk=event_id, hidden=True).exists()
    return {
        "editing": True,
        "seen": seen,
        "subject": subject,
        "scope": scope.value,
        "event_is_hidden": event_is_hidden,
        "fact_checks": FactCheck.choices,
        "longest_title": LONGEST_TITLE,
        "decisions": history.latest_on(scope, subject.pk),
        "own_mark": subject.fact_check and marks.own_mark(subject),
        "limits": _LIMITS,
        "draft": _take_draft(request, subject),
        "handover": handover.state_of(subject.pk) if scope == Scope.EVENT else None,
        "event_query": scope == Scope.EVENT and event_queries.query_of(subject.pk),
    }


def keep_draft(request: HttpRequest) -> None:
    """After a refusal, so that the page to which the editor goes back still has what they typed."""
    if typed := {
        name: clean_text(request.POST[name][:_LONGEST_DRAFT]) for name in _DRAFT_FIELDS if request.POST.get(name)
    }:
        request.session["draft"] = typed | {"path": request.path}


def _take_draft(request: HttpRequest, subject: Story | Event) -> dict[str, str]:
    is_for_it = request.session.get("draft", {}).get("path", "").startswith(subject.get_absolute_url())
    return request.session.pop("draft") if is_for_it else {}
