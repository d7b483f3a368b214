from contextlib import suppress

from django import forms
from django.db.models import BigIntegerField

from ranking.news.models import ExpertSettings
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy

_MOST_DIGITS = len(str(BigIntegerField.MAX_BIGINT))


class ParametersForm(forms.ModelForm):
    class Meta:
        model = ExpertSettings
        labels = {
            "importance_from": gettext_lazy("Learn importance from"),
            "beta": gettext_lazy("Worth of a repost"),
            "keywords": gettext_lazy("Keywords"),
            "fewest_followers": gettext_lazy("Fewest followers"),
            "fewest_posts": gettext_lazy("Fewest posts"),
            "alpha": gettext_lazy("Weight of professionalism"),
            "window": gettext_lazy("Moving average"),
            "k": gettext_lazy("Experts a language"),
        }
        fields = ["importance_from", "beta", "keywords", "fewest_followers", "fewest_posts", "alpha", "window", "k"]


def whole_number(name: str, text: str, most: int = BigIntegerField.MAX_BIGINT) -> int:
    if text.isdecimal() and len(text) <= _MOST_DIGITS and 1 <= int(text) <= most:
        return int(text)
    limits = gettext(" from 1 to {most}", most=most) if most < BigIntegerField.MAX_BIGINT else ""
    raise UserError(gettext("{name} must be a whole number{limits}.", name=name, limits=limits))


def optional_id(text: str) -> int | None:
    """For a parameter that a page can do without."""
    with suppress(UserError):
        return whole_number("id", text)
    return None
