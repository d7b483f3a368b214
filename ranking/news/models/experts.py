"""What admins decide about experts, and what each expert has learned since its model was trained."""

from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from ranking.registry.models import ModelVersion
from twitrank.core.translation import gettext_lazy
from twitrank.posts.models import Account

RECENT_POSTS = 2000  # a candidate is judged on so many


def _between(low: float, high: float) -> list:
    return [MinValueValidator(low), MaxValueValidator(high)]


class ExpertSettings(models.Model):
    """One row, with the paper's values as defaults."""

    class Source(models.TextChoices):
        SPREAD = "spread", gettext_lazy("Spread: replies and reposts")
        RATINGS = "ratings", gettext_lazy("Editors' ratings")

    keywords = models.CharField(
        max_length=500,
        default="news, daily, times, headlines, 新闻, 日报, 时报, 晨报, 晚报, 周报",
        help_text=gettext_lazy(
            "A candidate has one of these in its name, description or verification. Separate them with commas."
        ),
    )
    fewest_followers = models.PositiveIntegerField(
        default=1000, help_text=gettext_lazy("θ. A candidate must also be verified.")
    )
    fewest_posts = models.PositiveIntegerField(
        default=50, validators=_between(5, RECENT_POSTS), help_text=gettext_lazy("Stored posts, in one language.")
    )
    alpha = models.FloatField(
        "weight of professionalism",
        default=0.6,
        validators=_between(0, 1),
        help_text=gettext_lazy("α, from 0 to 1. The rest of the PA score is activity."),
    )
    window = models.PositiveIntegerField(
        "moving average",
        default=20,
        validators=_between(2, 200),
        help_text=gettext_lazy("Over how many ranks, in finding the cut."),
    )
    k = models.PositiveIntegerField(
        "experts a language",
        null=True,
        blank=True,
        validators=_between(1, 1000),
        help_text=gettext_lazy("k. Leave it empty to cut at the sharpest drop in PA."),
    )
    beta = models.FloatField(
        "worth of a repost",
        default=4,
        validators=_between(0, 1000),
        help_text=gettext_lazy("β. Spread is replies + β × reposts."),
    )
    importance_from = models.CharField("learn importance from", max_length=10, choices=Source, default=Source.SPREAD)
    changed_at = models.DateTimeField(null=True, editable=False)  # also by a pin or a ban

    @classmethod
    def current(cls) -> Self:
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def keyword_list(self) -> list[str]:
        return list(filter(None, map(str.strip, self.keywords.replace("，", ",").split(","))))


class ExpertChoice(models.Model):
    """An account that is always an expert (pinned), or never (banned)."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="expert_choice")
    pinned = models.BooleanField()


class Expert(models.Model):
    """One member of a version's ensemble. The version never changes: what the member learns later is kept here."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="experts")
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    language = models.CharField(max_length=3)
    member_index = models.PositiveIntegerField()  # in the ensemble
    newest_key = models.BigIntegerField()  # of the posts that it has read
    later_posts = models.PositiveIntegerField(default=0)
    increment = models.BinaryField(default=bytes)  # the Naive Bayes counts of its later posts
    updated_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "language", "member_index"], name="one_expert_a_member_index")
        ]
