"""The words and the place of a stored event, for search and for event queries."""

from django.db.models import QuerySet

from ranking.news.methods.event_words import choose_place, choose_words
from ranking.news.models import Event, Report, Story
from ranking.news.models.stories import NEW_WORDING
from twitrank.core.caching import Cache

_STORIES_READ = 60
_REPORTS_READ = 80

_words: Cache[str] = Cache(size=256)


def search_words(event_id: int) -> str:
    """Empty if there is no such event."""
    changed_at = Event.objects.filter(pk=event_id).values_list("changed_at", flat=True).first()
    return _words.get((event_id, changed_at), lambda: choose_words(_reports(event_id)))


def words_and_place(event_id: int) -> tuple[str, str]:
    reports = _reports(event_id)
    return choose_words(reports), choose_place(reports)


def telling_stories(event_id: int) -> QuerySet[Story]:
    """The most widely reported first. Hidden ones count only where all are hidden."""
    stories = Story.objects.filter(event=event_id)
    return stories.filter(hidden=not stories.filter(hidden=False).exists()).order_by("-accounts", "-weight", "pk")


def _reports(event_id: int) -> list[str]:
    """Each of its main stories' lead posts, and in a small event their other wordings too."""
    leads = dict(telling_stories(event_id).values_list("pk", "lead")[:_STORIES_READ])
    others = Report.objects.filter(NEW_WORDING, story__in=leads).exclude(pk__in=leads.values()).order_by("pk")
    keys = [*leads.values(), *others.values_list("pk", flat=True)[: _REPORTS_READ - len(leads)]]
    return list(Report.objects.filter(pk__in=keys).order_by("pk").values_list("post__text", flat=True))
