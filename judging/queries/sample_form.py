from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils import timezone

from twitrank.core.translation import gettext, gettext_lazy
from twitrank.text.languages import LANGUAGES

LARGEST_SAMPLE = 20_000


def set_aside_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=gettext_lazy("Set aside for testing, %"),
        min_value=0,
        max_value=100,
        help_text=gettext_lazy("No model is ever trained on this share of the posts."),
        **options,
    )


class SampleForm(forms.Form):
    """Its fields are named as a query's."""

    words = forms.CharField(label=gettext_lazy("Name"), max_length=100, initial=gettext_lazy("Random sample"))
    candidate_limit = forms.IntegerField(
        label=gettext_lazy("Posts"), min_value=1, max_value=LARGEST_SAMPLE, initial=500
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language"), choices=[("", gettext_lazy("Any")), *LANGUAGES.items()], required=False
    )
    event_time = forms.DateField(
        label=gettext_lazy("First day"), required=False, widget=forms.DateInput({"type": "date"})
    )
    query_time = forms.DateField(
        label=gettext_lazy("Last day"), required=False, widget=forms.DateInput({"type": "date"})
    )
    seed = forms.IntegerField(
        label=gettext_lazy("Seed"),
        min_value=0,
        max_value=2**31 - 1,
        initial=1,
        help_text=gettext_lazy("The same seed draws the same sample of the same posts."),
    )
    rates_importance = forms.BooleanField(
        label=gettext_lazy("Also ask how important the news is"), required=False, initial=True
    )
    test_percent = set_aside_field(initial=100)

    def clean_event_time(self) -> datetime | None:
        return _on(self.cleaned_data["event_time"], time.min)

    def clean_query_time(self) -> datetime | None:
        return _on(self.cleaned_data["query_time"], time(23, 59, 59))

    def clean(self) -> None:
        first, last = self.cleaned_data.get("event_time"), self.cleaned_data.get("query_time")
        if first and last and last < first:
            self.add_error("query_time", gettext("The last day cannot come before the first."))


def _on(day: date | None, hour: time) -> datetime | None:
    if day and not 1970 < day.year < 2100:
        raise forms.ValidationError(gettext("The day must be between 1971 and 2099."))
    return timezone.make_aware(datetime.combine(day, hour)) if day else None
