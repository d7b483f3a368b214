from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from twitrank.jobs import status
from twitrank.people.models import Role

MAIN = [
    (Role.READER, "front:page", "Front page"),
    (Role.READER, "news:page", "News"),
    (Role.READER, "beats:board", "Beats"),
    (Role.READER, "search:page", "Search"),
    (Role.EDITOR, "desk:start", "Judge"),
    (Role.EDITOR, "news:doubtful", "News or not"),
]
ADMIN = [
    (Role.ADMIN, "front:setup", "Set-up"),
    (Role.ADMIN, "queries:list", "Queries"),
    (Role.ADMIN, "feeds:list", "Feeds"),
    (Role.ADMIN, "imports:list", "Imports"),
    (Role.ADMIN, "sources:overview", "Sources"),
    (Role.ADMIN, "inbox:destinations", "Destinations"),
    (Role.ADMIN, "desk:agreement", "Team"),
    (Role.ADMIN, "registry:models", "Models"),
    (Role.ADMIN, "news:experts", "Experts"),
    (Role.ADMIN, "people:roster", "People"),
    (Role.ADMIN, "jobs:list", "Jobs"),
]


def site(request: HttpRequest) -> dict[str, Any]:
    """What base.html needs: the links that this visitor may follow, and which of them is the current one."""
    role = getattr(request.user, "role", Role.READER if settings.PUBLIC else 0)
    paths = [_path(name) for _, name, _ in MAIN + ADMIN]
    front_page = _path("front:page")  # every path starts with it
    above = [path for path in paths if path == request.path or (path != front_page and request.path.startswith(path))]
    current = max(above, key=len, default="")
    main, admin = ([(_path(name), label) for needed, name, label in links if role >= needed] for links in (MAIN, ADMIN))
    return {
        "menu": {"main": main, "admin": admin, "current": current},
        "demo": settings.DEMO,
        "workers": _workers(current) if role >= Role.ADMIN else None,
    }


@cache
def _path(url_name: str) -> str:
    """Cached, since every page has the whole menu."""
    return reverse(url_name)


def _workers(current: str) -> dict[str, Any]:
    """The context of jobs/_notice.html. The pages for reading and grading are spared its query."""
    is_main_page = any(_path(name) == current for _, name, _ in MAIN)
    return {
        "use_redis": bool(settings.REDIS_URL),
        "redis_down": status.redis_down.is_set(),
        "unattended": [] if is_main_page else status.unattended_queues(),
    }
