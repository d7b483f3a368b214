"""Which events or stories a reader asks for, as the query string of the page, the feed or the JSON says."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.utils import timezone

from ranking.news.forms import whole_number
from twitrank.core.errors import UserError
from twitrank.core.times import SPANS
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.platforms.registry import PLATFORMS
from twitrank.posts.index import Scope
from twitrank.text.syntax import MAX_LENGTH, SearchText

ORDERS = {"top": gettext_lazy("Top news"), "latest": gettext_lazy("Latest")}
LAST_PAGE = 10
_LONGEST_CODE = 30


@dataclass(frozen=True)
class ChosenBeat:
    """All that the news knows of a beat, since `ranking.beats` lies above it."""

    id: int
    name: str
    path: str  # of its page
    changed_at: datetime
    # The stories in a scope that it has caught, and that have a reader's words too, each with its event.
    find_stories: Callable[[Scope, SearchText], dict[int, int]] = field(compare=False)


# `ranking.beats` enters one. It takes a beat's number or name, and raises Http404 unless the caller may see that beat.
BEAT_FINDERS: list[Callable[[HttpRequest, str], ChosenBeat]] = []


@dataclass(frozen=True)
class Selection:
    q: str = ""
    order: str = "top"
    span: str = ""  # no limit but that of age itself
    language: str = ""
    platform: str = ""
    account: int = 0
    until: date | None = None
    page: int = 1
    beat: ChosenBeat | None = None

    @classmethod
    def of(cls, request: HttpRequest) -> "Selection":
        """With the beat too, which depends on who asks."""
        [find_beat], wanted = BEAT_FINDERS, request.GET.get("beat", "").strip()
        return replace(cls.parse(request.GET), beat=find_beat(request, wanted) if wanted else None)

    @classmethod
    def parse(cls, parameters: Mapping[str, Any]) -> "Selection":
        given = {name: parameters.get(name, "").strip().lower() for name in cls.__dataclass_fields__}
        for name, choices in (("order", ORDERS), ("span", SPANS)):
            if given[name] and given[name] not in choices:
                raise UserError(gettext("{name} must be one of: {choices}.", name=name, choices=", ".join(choices)))
        for name, example in (("language", "en"), ("platform", min(PLATFORMS))):
            if len(given[name]) > _LONGEST_CODE or not given[name].isprintable():
                raise UserError(gettext("{name} must be a short code, such as {example}.", name=name, example=example))
        return cls(
            q=" ".join(parameters.get("q", "")[:MAX_LENGTH].split()),
            order=given["order"] or "top",
            span=given["span"],
            language=given["language"],
            platform=given["platform"],
            account=whole_number("account", given["account"]) if given["account"] else 0,
            until=_day(given["until"]) if given["until"] else None,
            page=whole_number("page", given["page"] or "1", LAST_PAGE),
        )

    @property
    def end(self) -> datetime | None:
        """The last moment of `until`, in the site's time zone."""
        return timezone.make_aware(datetime.combine(self.until, time.max)) if self.until else None

    @property
    def is_narrowed(self) -> bool:
        return bool(self.q or self.language or self.platform or self.account or self.until)

    def address(self, **changes: Any) -> str:
        """Of the page that shows it."""
        return (self.beat.path if self.beat else "/news/") + self.query_string(beat=None, **changes)

    def query_string(self, **changes: Any) -> str:
        """For the first page unless `changes` names another. It starts with "?", or is empty for the default."""
        wanted = vars(self) | {"page": 1, "beat": self.beat and self.beat.id} | changes
        encoded = urlencode({name: value for name, value in wanted.items() if value != _DEFAULTS.get(name)})
        return f"?{encoded}" if encoded else ""


_DEFAULTS = vars(Selection())


def _day(text: str) -> date:
    with suppress(ValueError):
        if 1970 < (day := date.fromisoformat(text)).year < 2100:
            return day
    raise UserError(gettext("until must be a date between 1971 and 2099, written as 2024-05-31."))
