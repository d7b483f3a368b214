import hashlib
import itertools
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import connection, models
from django.utils import timezone
from django.utils.text import slugify

from judging.projects.models import MOST_OPINIONS, Order, Project
from twitrank.core.sql import select

LONGEST_WINDOW = 3660  # days


class UndeletedQueries(models.Manager["Query"]):
    def get_queryset(self) -> models.QuerySet["Query"]:
        return super().get_queryset().filter(deleted_at=None)


class Query(models.Model):
    """A news event, the words that find its posts, and how those posts are to be graded.

    In a project that labels news it is a sample of posts instead, and its words are only its name.
    """

    Order = Order

    project = models.ForeignKey(Project, models.PROTECT, blank=True, related_name="queries", db_index=False)
    # The query_id of files. It has no spaces, since TREC's formats split on them.
    code = models.CharField(max_length=100, blank=True)
    words = models.CharField(max_length=500)
    headline = models.TextField(blank=True)
    description = models.TextField(blank=True)
    place = models.CharField(max_length=200, blank=True)
    event_time = models.DateTimeField(null=True, blank=True)
    query_time = models.DateTimeField(null=True, blank=True)
    window_days = models.PositiveSmallIntegerField(default=14, validators=[MinValueValidator(1)])
    language = models.CharField(max_length=8, blank=True)  # blank for any
    # How many candidates are drawn from the stored posts before topping up stops.
    candidate_limit = models.PositiveIntegerField(default=300)
    # The last batch of stored posts that was searched for candidates.
    searched_batch = models.BigIntegerField(default=0)
    # An imported list of candidates is never filtered, and never topped up unasked.
    fixed = models.BooleanField(default=False)

    criteria = models.TextField(blank=True)
    opinions = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(MOST_OPINIONS)]
    )
    second_opinion_percent = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(100)])
    # With no present editor assigned, a query is open to every editor.
    assigned = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="assigned_queries")
    order = models.CharField(max_length=10, choices=Order, default=Order.SMART)
    seed = models.PositiveIntegerField(default=1)
    probably_exhausted = models.BooleanField(default=False)

    # Of a sample. Without importance, its grades are 0 for "not news" and 1 for "news".
    rates_importance = models.BooleanField(default=True)
    test_percent = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(100)])

    created_at = models.DateTimeField(default=timezone.now)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    closed_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    # It is being removed for good, so it can neither take a late answer nor be restored.
    purging = models.BooleanField(default=False)

    objects: ClassVar[UndeletedQueries] = UndeletedQueries()
    everything: ClassVar[models.Manager["Query"]] = models.Manager()

    class Meta:
        verbose_name_plural = "queries"
        constraints = [models.UniqueConstraint(fields=["project", "code"], name="one_query_an_id")]

    def __str__(self) -> str:
        return self.words

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.project_id is None:
            self.project = Project.first()
        self.code = self.code or self._free_code()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return f"/queries/{self.pk}/"

    @property
    def ends_at(self) -> datetime | None:
        return self.event_time + timedelta(days=self.window_days) if self.event_time else None

    @property
    def is_open(self) -> bool:
        return not (self.closed_at or self.deleted_at)

    def lock(self) -> None:
        """Wait for other writers to this query's candidates, and read its rules afresh. Call it in a transaction."""
        # On SQLite the transaction itself is the lock.
        locking = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
        sql = f'SELECT opinions, second_opinion_percent, "order", seed FROM queries_query WHERE id = %s {locking}'
        for rules in select(sql, [self.pk]):
            self.opinions, self.second_opinion_percent, self.order, self.seed = rules

    def opinions_wanted(self, copy_key: int) -> int:
        """How many editors should grade this post. Raising the share only ever adds posts to the sample."""
        if self.opinions > 1 or not self.second_opinion_percent:
            return self.opinions
        return 2 if self._draw("second opinion", copy_key) * 100 < self.second_opinion_percent else 1

    def starting_priority(self, copy_key: int) -> float:
        """Equal priorities are served newest first."""
        return self._draw("order", copy_key) if self.order == self.Order.RANDOM else 0.0

    def is_for_testing(self, copy_key: int) -> bool:
        """Whether a sample's post is set aside. Neither a new seed nor a larger share brings one back to training."""
        return _draw(f"test {copy_key}") * 100 < self.test_percent

    def _draw(self, purpose: str, copy_key: int) -> float:
        """A number in [0, 1) that depends on the seed and the post's content alone, and so is the same on any site."""
        return _draw(f"{purpose} {self.seed} {copy_key}")

    def _free_code(self) -> str:
        # Words that ASCII cannot spell get a hash, since tools for TREC files expect ASCII ids.
        stem = slugify(self.words)[:40].strip("-") or f"q-{hashlib.sha256(self.words.encode()).hexdigest()[:8]}"
        alike = Query.everything.filter(project=self.project_id, code__startswith=stem)
        taken = set(alike.values_list("code", flat=True))
        codes = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return next(code for code in codes if code not in taken)


def _draw(text: str) -> float:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest()) / 2**48
