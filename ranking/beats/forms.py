from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.validators import MinValueValidator
from django.db.models import Q
from django.utils import timezone

from ranking.beats.briefings.formats import FORMATS
from ranking.beats.models import Beat
from ranking.beats.rules import alternatives, read_handles, read_rules
from ranking.inbox.models import Destination
from twitrank.core.times import time_zone_choices
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.people.models import User
from twitrank.text.languages import LANGUAGES
from twitrank.text.syntax import parse

MOST_ALTERNATIVES = 200  # in each of a beat's lists
MOST_BEATS_A_PERSON = 1000
LONGEST_LIST = 10_000  # characters
HIGHEST_CAP = 1000
RULE_FIELDS = ("words", "places", "accounts", "exclusions", "language")
_FORMATS = [(extension, each.label) for extension, each in FORMATS.items()]


def _list_field(label: str, help_text: str, placeholder: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "placeholder": placeholder, "dir": "auto"})
    return forms.CharField(label=label, required=False, max_length=LONGEST_LIST, help_text=help_text, widget=widget)


def _clock_field(label: str, help_text: str = "") -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, "%H:%M")
    return forms.TimeField(label=label, required=False, help_text=help_text, widget=widget)


class WatchForm(forms.ModelForm):
    """What a beat catches and alerts of: all that its preview needs."""

    words = _list_field(
        gettext_lazy("Words"),
        gettext_lazy(
            "Commas separate alternatives. A post must have every word of one. Quotation marks keep a phrase together."
        ),
        gettext_lazy('flood, "boil water", dam failure'),
    )
    places = _list_field(
        gettext_lazy("Places"),
        gettext_lazy("One a line. A region takes in its towns."),
        gettext_lazy("Texas\nKent, England"),
    )
    accounts = _list_field(
        gettext_lazy("Accounts"), gettext_lazy("Only posts by these accounts."), "@nws @redcross.org"
    )
    exclusions = _list_field(
        gettext_lazy("Exclusions"),
        gettext_lazy("Posts with these words or phrases, or by these @accounts, do not count."),
        gettext_lazy("drill, @spam"),
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        required=False,
        choices=[("", gettext_lazy("All languages")), *LANGUAGES.items()],
    )

    class Meta:
        model = Beat
        fields = [*RULE_FIELDS, "sureness", "importance"]
        labels = {"sureness": gettext_lazy("How sure"), "importance": gettext_lazy("How important")}

    def clean_words(self) -> str:
        for alternative in self._listed("words", alternatives(self.cleaned_data["words"])):
            search = parse(alternative)
            if search.shortened:
                raise forms.ValidationError(
                    gettext(
                        "“{alternative}…” is too long. Put commas between alternatives.", alternative=alternative[:40]
                    )
                )
            if search.is_empty and not (search.excluded or search.excluded_authors):
                raise forms.ValidationError(
                    gettext("“{alternative}” has no word to look for.", alternative=alternative[:40])
                )
        return self.cleaned_data["words"]

    def clean_places(self) -> str:
        typed = self.cleaned_data["places"]
        if not self._listed("places", list(read_rules(places=typed).places)) and typed:
            raise forms.ValidationError(gettext("This names no place."))
        return typed

    def clean_accounts(self) -> str:
        typed = self.cleaned_data["accounts"]
        if not self._listed("accounts", list(read_handles(typed))) and typed:
            raise forms.ValidationError(gettext("This names no account."))
        return typed

    def clean_exclusions(self) -> str:
        self._listed("exclusions", alternatives(self.cleaned_data["exclusions"]))
        return self.cleaned_data["exclusions"]

    def _listed(self, name: str, entries: list[Any]) -> list[Any]:
        if len(entries) > MOST_ALTERNATIVES:
            raise forms.ValidationError(
                gettext(
                    "A beat may list {limit} {name} at most, and this has {count}.",
                    limit=MOST_ALTERNATIVES,
                    name=str(self[name].label).lower(),
                    count=len(entries),
                )
            )
        return entries


class BeatForm(WatchForm):
    """`person` is who fills it in: nobody, on the command line."""

    alerts = forms.BooleanField(label=gettext_lazy("Send alerts"), required=False)
    hourly_cap = forms.IntegerField(
        label=gettext_lazy("Most alerts an hour"),
        min_value=1,
        max_value=HIGHEST_CAP,
        help_text=gettext_lazy("Any more are gathered into one."),
    )
    quiet_from = _clock_field(gettext_lazy("Quiet from"))
    quiet_until = _clock_field(gettext_lazy("Quiet until"))
    briefing_at = _clock_field(gettext_lazy("Daily briefing at"), gettext_lazy("Leave it empty for none."))
    time_zone = forms.ChoiceField(required=False, label=gettext_lazy("Time zone"), choices=time_zone_choices)
    destinations = forms.ModelMultipleChoiceField(
        Destination.objects.none(),
        label=gettext_lazy("Also send to"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta(WatchForm.Meta):
        fields = [
            *("name", "shared"),
            *WatchForm.Meta.fields,
            *("hourly_cap", "quiet_from", "quiet_until", "briefing_at", "time_zone", "destinations"),
        ]
        labels = WatchForm.Meta.labels | {
            "name": gettext_lazy("Name"),
            "shared": gettext_lazy("Share it with everyone who can read this site"),
        }

    def __init__(self, *args: Any, person: User | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        beat = self.instance
        if beat.pk is None:
            beat.owner = person
        self.initial["alerts"] = beat.alerts_since is not None
        self.fields["shared"].disabled = beat.owner_id is None or (person is not None and beat.owner_id != person.pk)
        self._was = beat.rules
        if person:  # those that an admin has put on it stay on offer
            offered = Q(pk__in=Destination.objects.offered_to(person))
            chosen = Q(pk__in=beat.destinations.all()) if beat.pk else Q()
            self.fields["destinations"].queryset = Destination.objects.filter(offered | chosen)  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if not name.isprintable():
            raise forms.ValidationError(gettext("A name cannot have invisible characters."))
        return name

    def clean(self) -> dict[str, Any]:
        given, beat = self.cleaned_data, self.instance
        others = Beat.objects.exclude(pk=beat.pk)
        own = others.filter(owner=beat.owner_id) if beat.owner_id else others.none()
        rivals = own | others.filter(shared=True) if given.get("shared") else own
        if "name" in given and rivals.filter(name__iexact=given["name"]).exists():
            self.add_error("name", gettext("There is already a beat called “{name}”.", name=given["name"]))
        if beat.pk is None and own.count() >= MOST_BEATS_A_PERSON:
            self.add_error(
                None, gettext("A person may have {limit:,} beats at most. Remove one first.", limit=MOST_BEATS_A_PERSON)
            )
        if {"quiet_from", "quiet_until"} <= given.keys():
            start, end = given["quiet_from"], given["quiet_until"]
            if (start is None) != (end is None) or (start is not None and start == end):
                self.add_error("quiet_until", gettext("Quiet hours need a start, and an end that differs from it."))
        return given

    def save(self, commit: bool = True) -> Beat:
        """What new rules bring into the beat is not new, so its alerts start afresh."""
        beat = self.instance
        if not self.cleaned_data["alerts"]:
            beat.alerts_since = None
        elif beat.alerts_since is None or beat.rules != self._was:
            beat.alerts_since = timezone.now()
        return super().save(commit)


class BriefingForm(forms.Form):
    title = forms.CharField(label=gettext_lazy("Title"), required=False, max_length=200)
    beat = forms.CharField(required=False)
    since = forms.DateTimeField(required=False, validators=[MinValueValidator(datetime(1971, 1, 1, tzinfo=UTC))])
    format = forms.ChoiceField(required=False, choices=_FORMATS)
    download = forms.ChoiceField(required=False, choices=_FORMATS)

    def clean_format(self) -> str:
        return self.cleaned_data["format"] or next(iter(FORMATS))
