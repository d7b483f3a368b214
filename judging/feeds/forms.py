from urllib.parse import urlsplit

from django import forms

from twitrank.core.translation import gettext, gettext_lazy


class FeedForm(forms.Form):
    url = forms.URLField(
        label=gettext_lazy("Address of an RSS feed, Atom feed or news sitemap"), max_length=600, assume_scheme="https"
    )

    def clean_url(self) -> str:
        parts = urlsplit(self.cleaned_data["url"])
        if parts.scheme not in ("http", "https"):
            raise forms.ValidationError(gettext("The address must start with http:// or https://."))
        if parts.username or parts.password:
            raise forms.ValidationError(gettext("The address holds a password, which pages and backups would show."))
        return self.cleaned_data["url"]
