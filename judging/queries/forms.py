import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from judging.feeds.item import LONGEST_TITLE
from judging.queries.edits import place_in, same_query, tidy_words
from judging.queries.models import Query, Suggestion
from judging.queries.models.query import LONGEST_WINDOW
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files.dates import parse_time
from twitrank.text.languages import LANGUAGES

MOST_PASTED = 500
MOST_DRAWN = 5000

_HAVE_DEFAULTS = ("window_days", "candidate_limit")
_LIST_MARK = re.compile(r"^\s*(?:[-*•]\s+|\d{1,3}(?:[.)]\s+|、))")
_CELL_BREAK = re.compile(r"[\t|｜]")
_LETTERS = re.compile(r"[^\W\d]+")
_DATE_WITH_YEAR = re.compile(r"\d{4}[-/.年]\d|\d[-/.]\d{4}|\d,? (?:19|20)\d\d\b")
_RELATIVE_DAYS = {"today", "yesterday", "今天", "昨天"}
_TIME_WORDS = frozenset(
    " ".join([*calendar.month_name, *calendar.month_abbr, *calendar.day_name, *calendar.day_abbr]).lower().split()
) | {"sept", "st", "nd", "rd", "th", "of", "at", "am", "pm", "年", "月", "日"}


class StartField(forms.DateTimeField):
    """The browser's own picker, and any unambiguous spelling where it is typed or pasted."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        if not isinstance(value, str):
            return super().to_python(value)
        try:
            start = parse_time(value.strip(), timezone.get_current_timezone())
        except ValueError as error:
            raise forms.ValidationError(gettext("The start cannot be read: {error}.", error=error)) from error
        if start and not 1970 < start.year < 2100:
            raise forms.ValidationError(gettext("The start must be between 1971 and 2099."))
        return start

    def has_changed(self, initial: Any, data: Any) -> bool:
        # The picker has no seconds, and an imported time must not lose them to an edit of something else.
        return super().has_changed(initial and initial.replace(second=0, microsecond=0), data)


class WordsField(forms.CharField):
    def clean(self, value: Any) -> str:
        try:
            return tidy_words(super().clean(value))
        except UserError as error:
            raise forms.ValidationError(str(error)) from error


class EventForm(forms.ModelForm):
    words = WordsField(
        label=gettext_lazy("Words"),
        max_length=500,
        help_text=gettext_lazy("Two to five telling words, such as: harbour fire evacuation."),
    )
    place = forms.CharField(
        label=gettext_lazy("Place"),
        max_length=200,
        required=False,
        help_text=gettext_lazy(
            "Town, region, country. Authors near it count as closer to the event. It filters nothing."
        ),
    )
    event_time = StartField(label=gettext_lazy("Start"), required=False)


class QueryForm(EventForm):
    window_days = forms.IntegerField(
        label=gettext_lazy("Window, in days"), min_value=1, max_value=LONGEST_WINDOW, required=False
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language"), choices=[("", gettext_lazy("Any")), *LANGUAGES.items()], required=False
    )
    candidate_limit = forms.IntegerField(
        label=gettext_lazy("Posts to draw"),
        min_value=0,
        max_value=MOST_DRAWN,
        required=False,
        help_text=gettext_lazy("At most this many of the stored posts now, and as many again as matching ones arrive."),
    )
    description = forms.CharField(
        label=gettext_lazy("Description"),
        widget=forms.Textarea({"rows": 3}),
        max_length=5000,
        required=False,
        help_text=gettext_lazy("What happened, and what you want to know. Editors read it while they grade."),
    )

    class Meta:
        model = Query
        fields = ("words", "place", "event_time", "window_days", "language", "candidate_limit", "description")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in _HAVE_DEFAULTS:
            self.initial.setdefault(name, getattr(self.instance, name))
        zone = timezone.get_current_timezone_name()
        self.fields["event_time"].help_text = gettext(
            "When the event began, in {zone}. Leave it empty for posts of any date.", zone=zone
        )
        self.fields["words"].widget.attrs["autofocus"] = True

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name in _HAVE_DEFAULTS:
            if name not in self.errors and data.get(name) is None:
                data[name] = getattr(self.instance, name)
        if not self.errors and not self.instance.pk:
            data["place"] = data["place"] or place_in(data["words"])
            if same_query(self.instance.project, data["words"], data["event_time"], data["place"]):
                raise forms.ValidationError(gettext("There is already a query with these words, place and start."))
        return data


class SuggestionForm(EventForm):
    class Meta:
        model = Suggestion
        fields = ("words", "place", "event_time")


class PasteForm(forms.Form):
    lines = forms.CharField(
        label=gettext_lazy("One a line"),
        max_length=MOST_PASTED * 1000,
        widget=forms.Textarea({"rows": 14, "autofocus": True}),
        strip=False,
    )

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(self.cleaned_data["lines"].splitlines(), 1):
            if any(map(str.isalnum, line)):
                yield number, _LIST_MARK.sub("", line)

    def clean(self) -> dict[str, Any]:
        lines = list(self.numbered_lines()) if "lines" in self.cleaned_data else None
        if lines is not None and not 0 < len(lines) <= MOST_PASTED:
            raise forms.ValidationError(gettext("Paste between 1 and {limit} lines.", limit=MOST_PASTED))
        self.read(lines or [])
        return self.cleaned_data

    def read(self, lines: list[tuple[int, str]]) -> None:
        raise NotImplementedError


class PastedQueriesForm(PasteForm):
    """Lines of "words | place | start", or those columns from a spreadsheet."""

    def read(self, lines: list[tuple[int, str]]) -> None:
        self.drafts: list[Query] = []
        for number, line in lines:
            cells = [cell.strip() for cell in _CELL_BREAK.split(line.strip(" |").rstrip())]
            if not self.drafts and cells[0].lower() in ("query", "words") and len(cells) > 1:
                continue  # a header
            if len(cells) > 1 and _is_a_time(cells[1]):
                cells[1:3] = [cells[2] if len(cells) > 2 else "", cells[1]]  # the start came first, or alone
            form = _PastedQuery(dict(zip(("words", "place", "event_time"), cells, strict=False)))
            problems = [problem for errors in form.errors.values() for problem in errors]
            if len(cells) > 3:
                problems = [gettext("It has more than the three parts: words, place and start.")]
            for problem in problems:
                self.add_error(None, gettext("Line {number}: {problem}", number=number, problem=problem))
            form.instance.place = form.instance.place or place_in(form.instance.words)
            self.drafts.append(form.instance)


class _PastedQuery(EventForm):
    class Meta:
        model = Query
        fields = SuggestionForm.Meta.fields


class PastedHeadlinesForm(PasteForm):
    def read(self, lines: list[tuple[int, str]]) -> None:
        self.titles = [" ".join(line.split()) for _, line in lines]
        for (number, _), title in zip(lines, self.titles, strict=True):
            if len(title) > LONGEST_TITLE:
                self.add_error(
                    None,
                    gettext(
                        "Line {number}: A headline may have {longest_title} characters at most.",
                        number=number,
                        longest_title=LONGEST_TITLE,
                    ),
                )


def _is_a_time(cell: str) -> bool:
    """Also one that cannot be read, such as "13 November", which must be refused and not taken for a place."""
    with suppress(ValueError):
        return parse_time(cell) is not None
    words = {word.lower() for word in _LETTERS.findall(cell)}
    is_numbered = any(map(str.isdigit, cell)) and _TIME_WORDS.issuperset(words)
    return is_numbered or bool(_RELATIVE_DAYS & words) or bool(_DATE_WITH_YEAR.search(cell))
