from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from judging.exchange.forms import ImportForm
from judging.exchange.options import DEFAULT_DEPTH
from judging.imports.dispatch import Choices
from judging.projects.models import Project
from judging.projects.selection import several_projects
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext_lazy
from twitrank.platforms.registry import PLATFORMS
from twitrank.posts.formats import ReadOptions

_UNCHANGED = ""
_NO_COLUMN = " "  # no column has this name, since names are stripped
_ALSO_GIVEN_BY = {"link": "links", "id": "address"}

MAIN_FIELDS = {
    "text": gettext_lazy("Text"),
    "id": gettext_lazy("Post id"),
    "created_at": gettext_lazy("Time"),
    "author": gettext_lazy("Author’s handle"),
    "link": gettext_lazy("Link"),
}
MORE_FIELDS = {
    "reposts": gettext_lazy("Reposts"),
    "replies": gettext_lazy("Replies"),
    "likes": gettext_lazy("Likes"),
    "counts_at": gettext_lazy("When these were counted"),
    "platform": gettext_lazy("Platform"),
    "language": gettext_lazy("Language"),
    "repost_of": gettext_lazy("Id of the reposted post"),
    "reply_to": gettext_lazy("Id of the post replied to"),
    "author_id": gettext_lazy("Author’s id"),
    "author_name": gettext_lazy("Author’s name"),
    "author_description": gettext_lazy("Author’s description"),
    "author_location": gettext_lazy("Author’s location"),
    "author_verified": gettext_lazy("Author is verified"),
    "author_verification": gettext_lazy("What was verified"),
    "followers": gettext_lazy("Followers"),
    "following": gettext_lazy("Following"),
    "statuses": gettext_lazy("Author’s posts"),
    "favourites": gettext_lazy("Author’s likes given"),
}


class ChoicesForm(ImportForm):
    """How to read an upload. Each column's list starts at what was recognised, so only changes are passed on."""

    platform = forms.ChoiceField(
        required=False,
        label=gettext_lazy("Platform, if not given"),
        choices=[("", gettext_lazy("As the file shows")), *PLATFORMS.items()],
    )
    time_zone = forms.CharField(
        required=False,
        max_length=60,
        label=gettext_lazy("Time zone, if not given"),
        widget=forms.TextInput({"placeholder": gettext_lazy("e.g. Europe/London")}),
    )
    date_order = forms.ChoiceField(
        required=False,
        label=gettext_lazy("01/02/2024 means"),
        choices=[
            ("", gettext_lazy("As the file shows")),
            ("day", gettext_lazy("1 February")),
            ("month", gettext_lazy("2 January")),
        ],
    )

    project = forms.ModelChoiceField(
        Project.objects.filter(archived_at=None).order_by("pk"),
        label=gettext_lazy("Project"),
        required=False,
        empty_label=None,
        help_text=gettext_lazy("The project that these queries, judgments or labels are for."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not several_projects():
            del self.fields["project"]
        del self.fields["file"]  # it has been uploaded already
        self.fields["depth"].required = False
        for name, label in (MAIN_FIELDS | MORE_FIELDS).items():
            # The reader says so if a column is not in the file, so the form need not read it to check.
            self.fields[f"column_{name}"] = forms.CharField(
                required=False, strip=False, label=label, widget=forms.Select
            )

    def offer_columns(self, header: Sequence[str], recognised: Mapping[str, str]) -> None:
        for name in MAIN_FIELDS | MORE_FIELDS:
            found = recognised.get(name) or recognised.get(_ALSO_GIVEN_BY.get(name, ""), "")
            offered = [(_UNCHANGED, found), (_NO_COLUMN, "(none)")] if found else [(_UNCHANGED, "(none)")]
            self.fields[f"column_{name}"].widget.choices = offered + [(each, each) for each in header if each != found]

    def groups(self, *, labels: bool) -> dict[str, list[forms.BoundField]]:
        """`labels` is whether the upload has labels of news."""
        grading = ("project", "scale", "editor", "team", "test_percent" if labels else "depth")
        return {
            "main": [self[f"column_{name}"] for name in MAIN_FIELDS],
            "more": [self[f"column_{name}"] for name in MORE_FIELDS],
            "reading": [self[name] for name in ("platform", "time_zone", "date_order")],
            "grading": [self[name] for name in (*grading, "model_labelled", "our_editors") if name in self.fields],
        }

    def clean_time_zone(self) -> str:
        try:
            ReadOptions(time_zone=self.cleaned_data["time_zone"]).zone()
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["time_zone"]

    def choices(self) -> Choices:
        """From the fields that are valid."""
        given = self.cleaned_data if self.is_bound else {}
        columns = {
            name: chosen.strip() for name in MAIN_FIELDS | MORE_FIELDS if (chosen := given.get(f"column_{name}"))
        }
        return Choices(
            reading=ReadOptions(
                columns=columns,
                platform=given.get("platform", ""),
                time_zone=given.get("time_zone", ""),
                day_first={"day": True, "month": False}.get(given.get("date_order", "")),
            ),
            project=given["project"].pk if given.get("project") else None,
            test_percent=given.get("test_percent"),
            scale=given.get("scale", ""),
            editor=given.get("editor", ""),
            team=given.get("team", ""),
            our_editors=given.get("our_editors", False),
            model_labelled=given.get("model_labelled", False),
            depth=given.get("depth") or DEFAULT_DEPTH,
        )
