from django import forms

from ranking.news.models import ExpertSettings


class ParametersForm(forms.ModelForm):
    class Meta:
        model = ExpertSettings
        fields = ["importance_from", "beta", "keywords", "fewest_followers", "fewest_posts", "alpha", "window", "k"]
