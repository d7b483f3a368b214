from django import forms

from twitrank.core.translation import gettext_lazy
from twitrank.ops.expiry import MAX_DAYS


class ExpiryForm(forms.Form):
    days = forms.IntegerField(label=gettext_lazy("Older than, in days"), min_value=1, max_value=MAX_DAYS)
    daily = forms.BooleanField(label=gettext_lazy("Repeat every day"), required=False)
