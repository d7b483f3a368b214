from django import forms

from twitrank.ops.expiry import MAX_DAYS


class ExpiryForm(forms.Form):
    days = forms.IntegerField(label="Older than, in days", min_value=1, max_value=MAX_DAYS)
    daily = forms.BooleanField(label="Repeat every day", required=False)
