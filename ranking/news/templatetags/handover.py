"""For pages whose views know nothing of marks' grounds or of assignments."""

from typing import Any

from django.template import Context, Library

from ranking.news.decisions import handover, marks
from ranking.news.methods.headline import split_headline
from ranking.news.models import Decision, Event, Story

register = Library()


@register.inclusion_tag("news/marks/_list.html")
def event_marks(event: Event) -> dict[str, Any]:
    """The same for all readers, so it may be kept with the event's page."""
    parts = marks.within(event)
    return {
        "rows": [
            (mark, story, story and (story.title or split_headline(story.lead.text).title)) for mark, story in parts
        ]
    }


@register.inclusion_tag("news/marks/_list.html")
def story_mark(story: Story) -> dict[str, Any]:
    return {"rows": [(mark, None, "") for mark in marks.of_stories([story]).values()], "on_a_story": True}


@register.inclusion_tag("news/tools/_assigned.html", takes_context=True)
def assigned_events(context: Context) -> dict[str, Any]:
    request = context["request"]
    if not request.user.is_editor:
        return {}
    seen, assigned = Decision.objects.latest_id(), handover.assigned_to(request.user)
    return {"seen": seen, "assigned": assigned, "request": request}
