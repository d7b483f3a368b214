"""A search as the page and the JSON route both take it: the parameters, checked."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from twitrank.platforms.registry import PLATFORMS
from twitrank.posts.index import EVERYWHERE, Scope
from twitrank.text.languages import LANGUAGES
from twitrank.text.syntax import SearchText, parse

RANKED, NEWEST, BOTH = "ranked", "newest", "both"
SPANS = {
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
}
MAX_PAGE_SIZE = 1000


@dataclass(frozen=True)
class Search:
    text: SearchText
    scope: Scope = EVERYWHERE
    similar: bool = False  # posts that say the same are results of their own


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
                "Give a date such as 2026-01-31, or a time such as 2026-01-31T14:00Z."
            ) from None


class _Choice(forms.ChoiceField):
    def __init__(self, label: str, choices: dict[str, str]) -> None:
        message = f"Choose one of: {', '.join(filter(None, choices))}."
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


class _Switch(forms.BooleanField):
    widget = forms.TextInput  # a checkbox would read "0" as on

    def __init__(self, label: str) -> None:
        super().__init__(required=False, label=label)


class SearchForm(forms.Form):
    q = _TypedText(required=False)
    order = _Choice("Order", {RANKED: "Best match", NEWEST: "Newest first", BOTH: "Side by side"})
    within = _Choice("Time", {"": "Any time"} | {name: f"Past {name}" for name in SPANS})
    platform = _Choice("Platform", {"": "All platforms"} | PLATFORMS)
    language = _Language("Language", {"": "All languages"} | LANGUAGES)
    since = _Moment(time.min, "From")
    until = _Moment(time.max, "To")
    similar = _Switch("List similar posts")

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "The end lies before the start.")

    def search(self) -> Search:
        """A span counts back from `until` where that is given, and from now otherwise."""
        given = self.cleaned_data
        starts = [given["since"]] if given["since"] else []
        if given["within"]:
            end = max(given["until"] or timezone.now(), datetime.fromtimestamp(0, UTC))
            starts.append(end - SPANS[given["within"]])
        scope = Scope(max(starts, default=None), given["until"], given["platform"], given["language"])
        return Search(parse(given["q"]), scope, given["similar"])


class ApiSearchForm(SearchForm):
    order = _Choice("Order", {RANKED: RANKED, NEWEST: NEWEST})
    limit = forms.IntegerField(required=False, min_value=1, max_value=MAX_PAGE_SIZE)
    page = forms.IntegerField(required=False, min_value=1)
