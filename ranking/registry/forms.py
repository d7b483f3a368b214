from django import forms

from ranking.registry.models import Retraining
from ranking.registry.training_projects import relevance_projects


class ProjectsForm(forms.Form):
    projects = forms.ModelMultipleChoiceField(relevance_projects(), required=False)


class RetrainingForm(forms.ModelForm):
    after_grades = forms.IntegerField(label="After this many new grades", min_value=10, max_value=1_000_000)

    class Meta:
        model = Retraining
        fields = ["enabled", "after_grades"]
