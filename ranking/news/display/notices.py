"""What depends on who is reading, and so stays out of the cached pages."""

from typing import Any

from django.http import HttpRequest

from ranking.news.models import NewsState
from ranking.news.unscored import describe_unscored
from twitrank.people.models import Role


def is_editor(request: HttpRequest) -> bool:
    return getattr(request.user, "role", 0) >= Role.EDITOR


def notices_for(request: HttpRequest, state: NewsState) -> dict[str, Any]:
    """The context of news/_notices.html."""
    if getattr(request.user, "role", 0) < Role.ADMIN:
        return {}
    return {"unscored": state.unscored and describe_unscored(state.unscored)}
