from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from judging.projects.wording import NEWS, RELEVANCE, Level
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext, gettext_lazy

FIRST_NAME = "Main"
LONGEST_NAME = 80
MOST_OPINIONS = 9
NAME_TAKEN = gettext_lazy("There is a project with this name already.")


class Order(models.TextChoices):
    """How a query's posts reach editors."""

    SMART = "smart", gettext_lazy("Most worth grading first")
    NEWEST = "newest", gettext_lazy("Newest first")
    RANDOM = "random", gettext_lazy("Random, from a seed")


class Project(models.Model):
    """A study: its queries, who grades them, and by what rules. Posts and news are shared by all projects."""

    class Asks(models.TextChoices):
        RELEVANCE = "relevance", gettext_lazy("How relevant a post is to an event")
        NEWS = "news", gettext_lazy("Whether a post is news, and how important")

    name = models.CharField(max_length=LONGEST_NAME)
    asks = models.CharField(max_length=10, choices=Asks, default=Asks.RELEVANCE)
    trains_ranker = models.BooleanField(default=False)

    # Admins work in every project, members or not.
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="projects")
    open_to_all = models.BooleanField(default=False)  # every editor is a member, those who join later too

    guidelines = models.TextField(blank=True)
    wording = models.JSONField(default=list, blank=True)  # a name and a meaning for each grade
    hides_authors = models.BooleanField(default=False)  # and counts

    # What a new query starts with.
    opinions = models.PositiveSmallIntegerField(default=1)
    second_opinion_percent = models.PositiveSmallIntegerField(default=0)
    order = models.CharField(max_length=10, choices=Order, default=Order.SMART)

    # These two take effect once some posts have a known grade.
    known_percent = models.PositiveSmallIntegerField(default=10)
    practice_posts = models.PositiveSmallIntegerField(default=5)

    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("name"), name="one_project_a_name", violation_error_message=NAME_TAKEN),
            models.CheckConstraint(
                condition=models.Q(asks="relevance") | models.Q(trains_ranker=False), name="only_relevance_trains"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("projects:settings", query={"project": self.pk})

    @classmethod
    def first(cls) -> "Project":
        """The project that a site starts with, which is meant wherever none is named. It is made on first use."""
        defaults = {"trains_ranker": True, "open_to_all": True}
        return cls.objects.order_by("pk").first() or cls.objects.get_or_create(defaults, name=FIRST_NAME)[0]

    @property
    def labels_news(self) -> bool:
        return self.asks == self.Asks.NEWS

    @property
    def scale(self) -> tuple[Level, ...]:
        """The four grades, in the usual words wherever the project has none of its own."""
        usual = NEWS if self.labels_news else RELEVANCE
        return tuple(
            Level(level.grade, name or level.name, meaning or level.meaning)
            for level, (name, meaning) in zip(usual, self.wording or [("", "")] * len(usual), strict=True)
        )

    @property
    def default_rules(self) -> dict[str, int | str]:
        """Fields of a new query."""
        rules = {name: getattr(self, name) for name in ("opinions", "second_opinion_percent", "order")}
        # Labels that were meant for measuring must never train a model by oversight.
        return rules | {"order": Order.RANDOM.value, "test_percent": 100} if self.labels_news else rules

    def refuse_if_archived(self) -> None:
        if self.archived_at:
            raise UserError(
                gettext(
                    "The project “{project}” is archived. Bring it back on its settings page to change it.",
                    project=self,
                )
            )


class Departure(models.Model):
    """An editor was taken off a project. The answers that they gave until then are saved whenever they arrive."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="departures")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"User {self.user_id} left project {self.project_id}"
