"""Where scoring has got to. A post that is plainly not news gets no row at all."""

import secrets

from django.db import models

from twitrank.core.instances import instances
from twitrank.posts.models import Post


class NewsState(models.Model):
    """One row, changed only under `StoreState.lock()`."""

    id_counter = "last_story"

    revision = models.BigIntegerField(default=0)  # changes with any story; cached pages are keyed on it
    version = models.BigIntegerField(null=True)  # the ModelVersion that posts are being scored by, if any
    starter = models.CharField(max_length=16, db_default="")  # the fingerprint of the shipped weights that it builds on
    last_batch = models.BigIntegerField(default=0)  # the posts of every Batch up to this one have been queued
    rescore_below = models.BigIntegerField(default=0)  # posts under this key have yet to be queued for `version`
    last_story = models.BigIntegerField(default=0)  # the highest id that a story or an event has had
    unscored = models.JSONField(default=dict)  # language -> its number of UnscoredPosts

    @classmethod
    def current(cls) -> "NewsState":
        """Plain SQL, since even a cached news page asks."""
        return next(iter(instances(cls)), cls(pk=1))

    @classmethod
    def change(cls, **fields: object) -> None:
        if not cls.objects.filter(pk=1).update(**fields):
            cls.objects.create(pk=1, **fields)

    @classmethod
    def revise(cls) -> None:
        """Random, since a counter would repeat itself after a restore, and bring cached pages back."""
        cls.change(revision=secrets.randbits(52))


class PendingPost(models.Model):
    """A post to be scored. Queuing it again changes its stamp, which voids a score that is on its way."""

    post = models.OneToOneField(Post, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+")
    stamp = models.IntegerField()


class DoubtfulPost(models.Model):
    """A post that the detector was unsure of. It is asked about while no editor's answer stands."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="+")
    probability = models.FloatField()


class UnscoredPost(models.Model):
    """A post in a language that the live model lacks."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="+")
    language = models.CharField(max_length=3)
