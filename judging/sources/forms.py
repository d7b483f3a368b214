from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator

from judging.sources.accounts import handles_in
from judging.sources.models import CONNECTABLE
from twitrank.platforms.records import PLATFORMS

MAX_ACCOUNTS = 100
PLATFORM_CHOICES = [(platform, PLATFORMS[platform]) for platform in CONNECTABLE]


def _key_field(label: str, help_text: str = "", *, required: bool = False) -> forms.CharField:
    """A password field, so that the key is not sent back even when the form has an error."""
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=required,
        max_length=1000,
        validators=[RegexValidator(r"\A[!-~]+\Z", "A key has no spaces or accents. Copy it again.")],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class ServerField(forms.URLField):
    widget = forms.TextInput  # a browser's own check would refuse a bare host name

    def __init__(self, **options: Any) -> None:
        super().__init__(assume_scheme="https", required=False, max_length=200, **options)

    def clean(self, value: Any) -> str:
        address = urlsplit(super().clean(value))
        if not address.netloc:
            return ""
        if address.scheme != "https" and not (address.scheme == "http" and settings.ALLOW_PRIVATE_ADDRESSES):
            raise forms.ValidationError("Use an https address, so that keys are not sent in the clear.")
        if "@" in address.netloc:
            raise forms.ValidationError("Give the server alone, with no name or password before it.")
        return f"{address.scheme}://{address.netloc.lower()}"


class BlueskyKeys(forms.Form):
    handle = forms.CharField(max_length=253, help_text="Such as newsroom.bsky.social.")
    app_password = _key_field("App password", "Make one in Bluesky's settings. Do not use the main one.", required=True)
    server = ServerField(help_text="Only if the account has a server of its own.")

    def clean_handle(self) -> str:
        return self.cleaned_data["handle"].removeprefix("@")


class MastodonKeys(forms.Form):
    server = ServerField(help_text="A large server sees more posts.")
    access_token = _key_field("Access token", "Optional, with the scope “read”. Saving replaces the old one.")


class XKeys(forms.Form):
    bearer_token = _key_field("Bearer token", required=True)
    consumer_key = _key_field("API key", "Optional, like the three below. X may want all four to find accounts.")
    consumer_secret = _key_field("API key secret")
    access_token = _key_field("Access token")
    access_token_secret = _key_field("Access token secret")


KEY_FORMS: dict[str, type[forms.Form]] = {"bluesky": BlueskyKeys, "mastodon": MastodonKeys, "x": XKeys}


class BudgetForm(forms.Form):
    monthly_budget = forms.DecimalField(label="Monthly budget, US$", min_value=0, max_digits=9, decimal_places=2)


class FetchForm(forms.Form):
    platforms = forms.MultipleChoiceField(choices=PLATFORM_CHOICES, error_messages={"required": "Choose a source."})
    posts = forms.IntegerField(
        min_value=10,
        max_value=10_000,
        error_messages=dict.fromkeys(("required", "invalid", "min_value", "max_value"), "Ask for 10 to 10,000 posts."),
    )


class AccountsForm(forms.Form):
    platform = forms.ChoiceField(choices=PLATFORM_CHOICES)
    text = forms.CharField(
        label="Words or handles",
        max_length=5000,
        initial="news",
        help_text="Words to find in names and descriptions, or handles that each begin with @.",
    )
    most = forms.IntegerField(
        label="Accounts, when searching by words", min_value=1, max_value=MAX_ACCOUNTS, initial=20
    )
    posts_each = forms.IntegerField(label="Posts from each", min_value=10, max_value=3200, initial=200)
    follow = forms.BooleanField(label="Keep following them", required=False)

    def clean_text(self) -> str:
        if len(handles_in(self.cleaned_data["text"])) > MAX_ACCOUNTS:
            raise forms.ValidationError(f"Give at most {MAX_ACCOUNTS} handles at a time.")
        return self.cleaned_data["text"]
