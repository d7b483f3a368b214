from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.http import QueryDict

from judging.sources.accounts import handles_in
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.platforms.registry import APIS, PLATFORMS

MAX_ACCOUNTS = 100
PLATFORM_CHOICES = [(platform, PLATFORMS[platform]) for platform in APIS]


class SecretField(forms.CharField):
    """A password field, so that the key is not sent back even when the form has an error."""

    default_validators = [RegexValidator(r"\A[!-~]+\Z", gettext_lazy("A key has no spaces or accents. Copy it again."))]

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=1000, widget=forms.PasswordInput({"autocomplete": "new-password"}), **options)


class HandleField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=253, **options)

    def clean(self, value: Any) -> str:
        return super().clean(value).removeprefix("@")


class ServerField(forms.URLField):
    widget = forms.TextInput  # a browser's own check would refuse a bare host name

    def __init__(self, **options: Any) -> None:
        super().__init__(assume_scheme="https", max_length=200, **options)

    def clean(self, value: Any) -> str:
        address = urlsplit(super().clean(value))
        if not address.netloc:
            return ""
        if address.scheme != "https" and not (address.scheme == "http" and settings.ALLOW_PRIVATE_ADDRESSES):
            raise forms.ValidationError(gettext("Use an https address, so that keys are not sent in the clear."))
        if "@" in address.netloc:
            raise forms.ValidationError(gettext("Give the server alone, with no name or password before it."))
        return f"{address.scheme}://{address.netloc.lower()}"


_FIELD_CLASSES = {"secret": SecretField, "handle": HandleField, "server": ServerField}


class KeysForm(forms.Form):
    """Has the fields that the platform's entry declares."""

    def __init__(self, platform: str, data: QueryDict | None = None, **options: Any) -> None:
        super().__init__(data, prefix=platform, **options)
        for key in APIS[platform].key_fields:
            self.fields[key.name] = _FIELD_CLASSES[key.kind](
                label=key.label, help_text=key.help_text, required=key.required
            )


class BudgetForm(forms.Form):
    monthly_budget = forms.DecimalField(
        label=gettext_lazy("Monthly budget, US$"), min_value=0, max_digits=9, decimal_places=2
    )

    def __init__(self, platform: str, data: QueryDict | None = None, **options: Any) -> None:
        super().__init__(data, auto_id=f"id_{platform}-%s", **options)


class FetchForm(forms.Form):
    platforms = forms.MultipleChoiceField(
        label=gettext_lazy("Platforms"),
        choices=PLATFORM_CHOICES,
        error_messages={"required": gettext_lazy("Choose a source.")},
    )
    posts = forms.IntegerField(
        label=gettext_lazy("Posts"),
        min_value=10,
        max_value=10_000,
        error_messages=dict.fromkeys(
            ("required", "invalid", "min_value", "max_value"), gettext_lazy("Ask for 10 to 10,000 posts.")
        ),
    )


class AccountsForm(forms.Form):
    platform = forms.ChoiceField(label=gettext_lazy("Platform"), choices=PLATFORM_CHOICES)
    text = forms.CharField(
        label=gettext_lazy("Words or handles"),
        max_length=5000,
        initial="news",
        help_text=gettext_lazy(
            "Words to find in names and descriptions, handles that each begin with @, or profiles' addresses."
        ),
    )
    most = forms.IntegerField(
        label=gettext_lazy("Accounts, when searching by words"), min_value=1, max_value=MAX_ACCOUNTS, initial=20
    )
    posts_each = forms.IntegerField(label=gettext_lazy("Posts from each"), min_value=10, max_value=3200, initial=200)
    follow = forms.BooleanField(label=gettext_lazy("Keep following them"), required=False)

    def clean_text(self) -> str:
        if len(handles_in(self.cleaned_data["text"])) > MAX_ACCOUNTS:
            raise forms.ValidationError(gettext("Give at most {limit} handles at a time.", limit=MAX_ACCOUNTS))
        return self.cleaned_data["text"]
