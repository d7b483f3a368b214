"""What depends on who is reading, and so stays out of the cached pages."""

from typing import Any

from django.http import HttpRequest

from ranking.news.models import NewsState
from ranking.news.reading.editions import Edition
from ranking.news.reading.languages import describe_unscored
from ranking.registry.models import ModelVersion
from twitrank.people.models import Role


def is_editor(request: HttpRequest) -> bool:
    return getattr(request.user, "role", 0) >= Role.EDITOR


def notices_for(request: HttpRequest, state: NewsState, edition: Edition) -> dict[str, Any]:
    """The context of news/_notices.html."""
    if getattr(request.user, "role", 0) < Role.ADMIN:
        return {}
    return {
        "unscored": state.unscored and describe_unscored(state.unscored),
        "untrained": not edition.cards and not ModelVersion.objects.filter(kind="news", live=True).exists(),
    }
