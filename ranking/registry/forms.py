from django import forms

from ranking.registry.models import Retraining


class RetrainingForm(forms.ModelForm):
    after_grades = forms.IntegerField(label="After this many new grades", min_value=10, max_value=1_000_000)

    class Meta:
        model = Retraining
        fields = ["enabled", "after_grades"]
