"""The site by what people come to do: six sections at most, and the pages of the one that they are in."""

from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from twitrank.core.translation import gettext_lazy
from twitrank.jobs import status
from twitrank.jobs.started import started_job
from twitrank.people.models import Role

_VISITOR = 0  # of a public site, who has not signed in


class Page(NamedTuple):
    role: int  # the lowest that sees it
    url_name: str
    label: str = ""  # only among several
    also: tuple[str, ...] = ()  # how other addresses that belong to it begin

    @property
    def path(self) -> str:
        return _path(self.url_name)


class Link(NamedTuple):
    path: str
    label: str
    is_current: bool


SECTIONS = {
    gettext_lazy("News"): [Page(_VISITOR, "news:page", also=("/accounts/",))],
    gettext_lazy("Beats"): [Page(Role.READER, "beats:board", also=("/briefing/",))],
    gettext_lazy("Search"): [Page(_VISITOR, "search:page")],
    gettext_lazy("Judge"): [
        Page(Role.EDITOR, "desk:start", gettext_lazy("Grade posts")),
        Page(Role.EDITOR, "news:doubtful", gettext_lazy("News or not")),
        Page(Role.ADMIN, "queries:list", gettext_lazy("Queries")),
        Page(Role.ADMIN, "desk:agreement", gettext_lazy("Grades"), also=("/team/",)),
    ],
    gettext_lazy("Collect"): [
        Page(Role.ADMIN, "imports:list", gettext_lazy("Files")),
        Page(Role.ADMIN, "sources:overview", gettext_lazy("Platforms"), also=("/golive/",)),
        Page(Role.ADMIN, "feeds:list", gettext_lazy("Headlines")),
    ],
    gettext_lazy("Manage"): [
        Page(Role.ADMIN, "front:setup", gettext_lazy("Set-up")),
        Page(Role.ADMIN, "registry:models", gettext_lazy("Models")),
        Page(Role.ADMIN, "news:experts", gettext_lazy("Experts")),
        Page(Role.ADMIN, "people:roster", gettext_lazy("People")),
        Page(Role.ADMIN, "inbox:destinations", gettext_lazy("Destinations")),
        Page(Role.ADMIN, "jobs:list", gettext_lazy("Jobs")),
    ],
}


def site(request: HttpRequest) -> dict[str, Any]:
    """What base.html needs: the links that this visitor may follow, and what an admin should know of the jobs."""
    role = getattr(request.user, "role", _VISITOR if settings.PUBLIC else -1)
    here, sections, siblings = _page_at(request.path), [], []
    for label, all_pages in SECTIONS.items():
        if pages := [page for page in all_pages if role >= page.role]:
            sections.append(Link(pages[0].path, label, here in pages))
            if here in pages and pages[1:]:
                siblings = [Link(page.path, page.label, page == here) for page in pages]
    context = {"menu": {"sections": sections, "pages": siblings}, "demo": settings.DEMO}
    if role >= Role.ADMIN:
        context |= {"workers": _workers(here), "started_job": started_job(request)}
    return context


@cache
def _path(url_name: str) -> str:
    """Cached, since every page has the whole menu."""
    return reverse(url_name)


def _page_at(path: str) -> Page | None:
    pages = (page for section in SECTIONS.values() for page in section)
    above = [page for page in pages if path.startswith((page.path, *page.also))]
    return max(above, key=lambda page: len(page.path), default=None)


def _workers(here: Page | None) -> dict[str, Any]:
    """The context of jobs/_notice.html. The pages for reading and grading are spared its query."""
    return {
        "use_redis": bool(settings.REDIS_URL),
        "redis_down": status.redis_down.is_set(),
        "unattended": status.unattended_queues() if here and here.role == Role.ADMIN else [],
    }
