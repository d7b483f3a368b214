from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, UsernameField

from twitrank.core.times import time_zone_choices
from twitrank.core.translation import gettext_lazy
from twitrank.people.models import NAME_TAKEN, AccessToken, Invitation, Role, User


class SignInForm(AuthenticationForm):
    username = UsernameField(label=gettext_lazy("Name"), widget=forms.TextInput({"autofocus": True}))
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": gettext_lazy("That name and password do not match.")
    }


class JoinForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        labels = {"username": gettext_lazy("Name")}
        help_texts = {
            "username": gettext_lazy("Letters, digits and . _ - + @, with no spaces. Your grades will carry it.")
        }

    def clean_username(self) -> str:
        # SQLite folds only ASCII letters. Two names that PostgreSQL holds equal would keep a site from moving there.
        name = self.cleaned_data["username"]
        if name.casefold() in map(str.casefold, User.objects.values_list("username", flat=True)):
            raise forms.ValidationError(NAME_TAKEN)
        return name


class InvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["note", "role"]
        labels = {"note": gettext_lazy("For whom"), "role": gettext_lazy("Role")}


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(label=gettext_lazy("Role"), choices=Role.choices, coerce=int)


class TokenForm(forms.ModelForm):
    class Meta:
        model = AccessToken
        fields = ["label"]
        labels = {"label": gettext_lazy("Used by")}
        widgets = {"label": forms.TextInput({"placeholder": gettext_lazy("My feed reader")})}


class PreferencesForm(forms.Form):
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        required=False,
        choices=[("", gettext_lazy("As the browser asks")), *settings.LANGUAGES],
    )
    time_zone = forms.ChoiceField(label=gettext_lazy("Time zone"), required=False, choices=time_zone_choices)
