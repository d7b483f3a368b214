from django import forms

from judging.exchange.options import DEFAULT_DEPTH, LONGEST_TEAM
from judging.exchange.records import Scale
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy


class ImportForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=gettext_lazy(
            "A table of judgments or queries, a Quepid or Label Studio export, or TREC topics, qrels or a run."
        ),
    )
    scale = forms.CharField(
        label=gettext_lazy("Map the scale"),
        required=False,
        max_length=1000,
        help_text=gettext_lazy("For grades that are not 0 to 3. For TREC Microblog: -2=0, 1=2, 2=3."),
    )
    editor = forms.CharField(
        label=gettext_lazy("Editor"),
        required=False,
        max_length=150,
        help_text=gettext_lazy("Signs the rows that name no editor."),
    )
    team = forms.CharField(
        label=gettext_lazy("Team"),
        required=False,
        max_length=LONGEST_TEAM,
        help_text=gettext_lazy(
            "For another team’s file. Its editors get this after their names, and are never taken for ours."
        ),
    )
    depth = forms.IntegerField(
        label=gettext_lazy("Pool depth"),
        min_value=1,
        max_value=100_000,
        initial=DEFAULT_DEPTH,
        help_text=gettext_lazy("For a TREC run: how many of each query’s top posts become candidates."),
    )
    test_percent = forms.IntegerField(
        label=gettext_lazy("Set aside for testing, %"),
        min_value=0,
        max_value=100,
        required=False,
        help_text=gettext_lazy(
            "For labels of news. No model is trained on this share, which is 100 if you leave it empty."
        ),
    )
    model_labelled = forms.BooleanField(
        label=gettext_lazy("A model gave these grades: mark them model-labelled"), required=False
    )
    our_editors = forms.BooleanField(
        label=gettext_lazy("The file’s editors are our own: its grades may replace those that they gave here"),
        required=False,
    )

    def clean_our_editors(self) -> bool:
        if self.cleaned_data["our_editors"] and self.cleaned_data.get("team"):
            raise forms.ValidationError(gettext("Leave this unticked, or name no other team."))
        return self.cleaned_data["our_editors"]

    def clean_scale(self) -> str:
        try:
            Scale(self.cleaned_data["scale"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["scale"]
