"""Editors' present word on single posts, derived from their decisions. Both kinds train the next model."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from twitrank.core.translation import gettext_lazy
from twitrank.posts.models import Post

RATINGS = {
    1: gettext_lazy("Trivial"),
    2: gettext_lazy("Minor"),
    3: gettext_lazy("Ordinary"),
    4: gettext_lazy("Major"),
    5: gettext_lazy("Top news"),
}


class NewsLabel(models.Model):
    """News or not. The last editor's word stands for the post, whatever any model says."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="news_label")
    is_news = models.BooleanField()
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    labelled_at = models.DateTimeField(default=timezone.now)


class ImportanceRating(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="importance_ratings", db_index=False)
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    value = models.PositiveSmallIntegerField(choices=RATINGS)
    rated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "editor"], name="one_rating_an_editor")]
