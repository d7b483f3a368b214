from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm

from twitrank.people.models import NAME_TAKEN, AccessToken, Invitation, Role, User


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That name and password do not match."}


class JoinForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and . _ - + @, with no spaces. Your grades will carry it."}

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


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)


class TokenForm(forms.ModelForm):
    class Meta:
        model = AccessToken
        fields = ["label"]
        widgets = {"label": forms.TextInput({"placeholder": "My feed reader"})}
