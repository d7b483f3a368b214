from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm

from twitrank.people.models import AccessToken, Invitation, Role, User


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That name and password do not match."}


class JoinForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and . _ - + @, with no spaces. Your grades will carry it."}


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
