from contextlib import suppress

from django import forms
from django.db.models import BigIntegerField

from ranking.news.models import ExpertSettings
from twitrank.core.errors import UserError

_MOST_DIGITS = len(str(BigIntegerField.MAX_BIGINT))


class ParametersForm(forms.ModelForm):
    class Meta:
        model = ExpertSettings
        fields = ["importance_from", "beta", "keywords", "fewest_followers", "fewest_posts", "alpha", "window", "k"]


def whole_number(name: str, text: str, most: int = BigIntegerField.MAX_BIGINT) -> int:
    if text.isdecimal() and len(text) <= _MOST_DIGITS and 1 <= int(text) <= most:
        return int(text)
    limits = f" from 1 to {most}" if most < BigIntegerField.MAX_BIGINT else ""
    raise UserError(f"{name} must be a whole number{limits}.")


def optional_id(text: str) -> int | None:
    """For a parameter that a page can do without."""
    with suppress(UserError):
        return whole_number("id", text)
    return None
