from typing import Any

from django.conf import settings
from django.http import HttpRequest

from twitrank.jobs import status
from twitrank.people.models import Role

MAIN = [
    (Role.READER, "/", "Front page"),
    (Role.READER, "/news/", "News"),
    (Role.READER, "/search/", "Search"),
    (Role.EDITOR, "/judge/", "Judge"),
    (Role.EDITOR, "/news/doubtful/", "News or not"),
]
ADMIN = [
    (Role.ADMIN, "/setup/", "Set-up"),
    (Role.ADMIN, "/queries/", "Queries"),
    (Role.ADMIN, "/feeds/", "Feeds"),
    (Role.ADMIN, "/imports/", "Imports"),
    (Role.ADMIN, "/sources/", "Sources"),
    (Role.ADMIN, "/team/", "Team"),
    (Role.ADMIN, "/models/", "Models"),
    (Role.ADMIN, "/experts/", "Experts"),
    (Role.ADMIN, "/people/", "People"),
    (Role.ADMIN, "/jobs/", "Jobs"),
]


def site(request: HttpRequest) -> dict[str, Any]:
    """What base.html needs: the links that this visitor may follow, and which of them is the current one."""
    role = getattr(request.user, "role", Role.READER if settings.PUBLIC else 0)
    current = max(
        (
            path
            for _, path, _ in MAIN + ADMIN
            if path == request.path or (path != "/" and request.path.startswith(path))
        ),
        key=len,
        default="",
    )
    main, admin = ([(path, label) for needed, path, label in links if role >= needed] for links in (MAIN, ADMIN))
    return {
        "menu": {"main": main, "admin": admin, "current": current},
        "demo": settings.DEMO,
        "workers": _workers(current) if role >= Role.ADMIN else None,
    }


def _workers(current: str) -> dict[str, Any]:
    """The context of jobs/_notice.html. The pages for reading and grading are spared its query."""
    is_main_page = any(path == current for _, path, _ in MAIN)
    return {
        "use_redis": bool(settings.REDIS_URL),
        "redis_down": status.redis_down.is_set(),
        "unattended": [] if is_main_page else status.unattended_queues(),
    }
