from django import forms

from judging.desk.exchange.importing import DEFAULT_DEPTH
from judging.desk.exchange.records import Scale
from twitrank.errors import UserError


class ImportForm(forms.Form):
    file = forms.FileField(
        help_text="A table of judgments or queries, a Quepid or Label Studio export, or TREC topics, qrels or a run."
    )
    scale = forms.CharField(
        label="Map the scale",
        required=False,
        max_length=1000,
        help_text="For grades that are not 0 to 3. For TREC Microblog: -2=0, 1=2, 2=3.",
    )
    editor = forms.CharField(required=False, max_length=150, help_text="Signs the rows that name no editor.")
    depth = forms.IntegerField(
        label="Pool depth",
        min_value=1,
        max_value=100_000,
        initial=DEFAULT_DEPTH,
        help_text="For a TREC run: how many of each query’s top posts become candidates.",
    )
    model_labelled = forms.BooleanField(label="A model gave these grades: mark them model-labelled", required=False)

    def clean_scale(self) -> str:
        try:
            Scale(self.cleaned_data["scale"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["scale"]
