"""What the editors' panel needs, on the page of a story or an event."""

from typing import Any

from django.http import HttpRequest

from ranking.news import event_queries
from ranking.news.decisions import history
from ranking.news.decisions.actions import LONGEST_TITLE
from ranking.news.display.notices import is_editor
from ranking.news.models import Decision, EditedEvent, Event, FactCheck, Scope, Story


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
        "event_query": scope == Scope.EVENT and event_queries.query_of(subject.pk),
    }
