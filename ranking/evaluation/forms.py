from django import forms

from ranking.registry.kinds import RANKER
from twitrank.core.translation import gettext_lazy


class EvaluationForm(forms.Form):
    method = forms.ChoiceField(
        label=gettext_lazy("Our ranker"),
        choices=lambda: [(method.name, method.label) for method in RANKER.methods if method.available],
    )
    ungraded = forms.ChoiceField(
        label=gettext_lazy("Posts without a grade"),
        choices=[("skip", gettext_lazy("Are skipped")), ("zero", gettext_lazy("Count as grade 0, as in TREC"))],
    )
