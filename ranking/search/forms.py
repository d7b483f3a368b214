"""A search as the page and the JSON route both take it: the parameters, checked."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import BigIntegerField
from django.utils import timezone

from ranking.search.outlets import all_outlets
from twitrank.core.times import SPAN_LABELS, SPANS
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.platforms.registry import PLATFORMS
from twitrank.posts.index import EVERYWHERE, Scope
from twitrank.posts.searches import read_search
from twitrank.text.languages import LANGUAGES
from twitrank.text.syntax import SearchText

RANKED, NEWEST, BOTH = "ranked", "newest", "both"
MAX_PAGE_SIZE = 1000
FILTERS = ("within", "platform", "language", "since", "until", "outlets", "pictures", "links", "before")


@dataclass(frozen=True)
class Search:
    text: SearchText
    scope: Scope = EVERYWHERE
    corrected: str = ""  # what is searched for, if the spelling was mended
    unknown_authors: tuple[str, ...] = ()
    similar: bool = False  # posts that say the same are results of their own

    @classmethod
    def of(cls, typed: str, scope: Scope = EVERYWHERE, *, correct: bool = True, similar: bool = False) -> "Search":
        return cls(*read_search(typed, scope, correct=correct), similar=similar)


class _TypedText(forms.Field):
    """Unlike Django's text field, it refuses nothing."""

    def to_python(self, value: Any) -> str:
        return value or ""


class _MomentInput(forms.DateTimeInput):
    """A date picker, unless the address gave an exact time, which a date picker would drop."""

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        context["widget"]["type"] = "text" if len(value or "") > len("2026-01-31") else "date"
        return context


class _Moment(forms.Field):
    widget = _MomentInput

    def __init__(self, time_of_day: time, label: str) -> None:
        super().__init__(required=False, label=label)
        self.time_of_day = time_of_day

    def to_python(self, value: Any) -> datetime | None:
        if not (text := (value or "").strip()):
            return None
        try:
            if len(text) <= len("2026-01-31"):
                moment = datetime.combine(date.fromisoformat(text), self.time_of_day)
            else:  # an address turns the plus of an offset into a space
                moment = datetime.fromisoformat(text[:11] + text[11:].replace(" ", "+").upper())
            return (moment if moment.tzinfo else timezone.make_aware(moment)).astimezone(UTC)
        except (ValueError, OverflowError):
            raise forms.ValidationError(
                gettext("Give a date such as 2026-01-31, or a time such as 2026-01-31T14:00Z.")
            ) from None


class _Choice(forms.ChoiceField):
    def __init__(self, label: str, choices: dict[str, str]) -> None:
        message = gettext_lazy("Choose one of: {choices}.", choices=", ".join(filter(None, choices)))
        widget = forms.Select({"data-submits": True})
        super().__init__(
            label=label, choices=choices, required=False, widget=widget, error_messages={"invalid_choice": message}
        )

    def to_python(self, value: Any) -> str:
        return (value or "").strip().lower()


class _Language(_Choice):
    """Offers the two languages that TwitRank knows well, and takes any other's code."""

    def valid_value(self, value: str) -> bool:
        return value.isascii() and value.isalpha() and len(value) in (2, 3)


class _Switch(forms.Field):
    """Unlike Django's checkbox, it takes neither "0" nor "no" for on."""

    def __init__(self, label: str) -> None:
        super().__init__(required=False, label=label)

    def to_python(self, value: Any) -> bool:
        word = (value or "").strip().lower()
        if word not in ("1", "true", "0", "false", ""):
            raise forms.ValidationError(gettext("Give 1 or 0."))
        return word in ("1", "true")


class SearchForm(forms.Form):
    q = _TypedText(required=False)
    order = _Choice(
        gettext_lazy("Order"),
        {RANKED: gettext_lazy("Best match"), NEWEST: gettext_lazy("Newest first"), BOTH: gettext_lazy("Side by side")},
    )
    within = _Choice(gettext_lazy("Time"), {"": gettext_lazy("Any time")} | SPAN_LABELS)
    platform = _Choice(gettext_lazy("Platform"), {"": gettext_lazy("All platforms")} | PLATFORMS)
    language = _Language(gettext_lazy("Language"), {"": gettext_lazy("All languages")} | LANGUAGES)
    since = _Moment(time.min, gettext_lazy("From"))
    until = _Moment(time.max, gettext_lazy("To"))
    outlets = _Switch(gettext_lazy("Outlets"))
    pictures = _Switch(gettext_lazy("Pictures"))
    links = _Switch(gettext_lazy("Links"))
    similar = _Switch(gettext_lazy("List similar posts"))
    as_typed = _Switch(gettext_lazy("As typed"))
    before = forms.IntegerField(
        required=False, min_value=0, max_value=BigIntegerField.MAX_BIGINT, label=gettext_lazy("Older than")
    )

    @property
    def filtered(self) -> bool:
        return any(self.cleaned_data.get(name) for name in FILTERS)

    @property
    def without_filters(self) -> str:
        """The query string of the same search's first page."""
        return urlencode({name: value for name, value in self.data.items() if name not in (*FILTERS, "page")})

    @property
    def switches(self) -> list[tuple[forms.BoundField, bool]]:
        return [(self[name], self.cleaned_data.get(name, False)) for name in ("outlets", "pictures", "links")]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", gettext("The end lies before the start."))

    def search(self) -> Search:
        """A span counts back from `until` where that is given, and from now otherwise."""
        given = self.cleaned_data
        starts = [given["since"]] if given["since"] else []
        if given["within"]:
            end = max(given["until"] or timezone.now(), datetime.fromtimestamp(0, UTC))
            starts.append(end - SPANS[given["within"]])
        scope = Scope(
            since=max(starts, default=None),
            accounts=all_outlets() if given["outlets"] else None,
            **{name: given[name] for name in ("until", "platform", "language", "pictures", "links", "before")},
        )
        return Search.of(given["q"], scope, correct=not given["as_typed"], similar=given["similar"])


class ApiSearchForm(SearchForm):
    order = _Choice(gettext_lazy("Order"), {RANKED: RANKED, NEWEST: NEWEST})
    limit = forms.IntegerField(required=False, min_value=1, max_value=MAX_PAGE_SIZE)
    page = forms.IntegerField(required=False, min_value=1)
