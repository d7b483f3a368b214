from django import forms

from ranking.registry.kinds import RANKER


class EvaluationForm(forms.Form):
    method = forms.ChoiceField(
        label="Our ranker",
        choices=lambda: [(method.name, method.label) for method in RANKER.methods if method.available],
    )
    ungraded = forms.ChoiceField(
        label="Posts without a grade", choices=[("skip", "Are skipped"), ("zero", "Count as grade 0, as in TREC")]
    )
