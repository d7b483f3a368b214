from django import forms

from ranking.inbox.addresses import LONGEST_ADDRESS
from ranking.inbox.models import LONGEST_NAME
from twitrank.core.translation import gettext_lazy
from twitrank.people.models import User


class AddressForm(forms.Form):
    # A password field, so that the secret is not sent back even when the form has an error.
    address = forms.CharField(
        label=gettext_lazy("Address"),
        max_length=LONGEST_ADDRESS,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class DestinationForm(AddressForm):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=LONGEST_NAME,
        required=False,
        help_text=gettext_lazy("What people will choose it by, such as “#breaking on Slack”."),
    )
    person = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=gettext_lazy("For"),
        required=False,
        empty_label=gettext_lazy("Everyone on the site"),
        help_text=gettext_lazy(
            "One person’s own is offered only to them and to admins, and gets nothing once they are removed."
        ),
    )

    field_order = ["name", "address", "person"]
