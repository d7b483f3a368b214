from django import forms

from ranking.registry.models import Retraining
from ranking.registry.training_projects import relevance_projects
from twitrank.core.translation import gettext_lazy


class ProjectsForm(forms.Form):
    projects = forms.ModelMultipleChoiceField(relevance_projects(), required=False)


class RetrainingForm(forms.ModelForm):
    after_grades = forms.IntegerField(
        label=gettext_lazy("After this many new grades"), min_value=10, max_value=1_000_000
    )

    class Meta:
        model = Retraining
        labels = {"enabled": gettext_lazy("Retrain by itself")}
        fields = ["enabled", "after_grades"]
