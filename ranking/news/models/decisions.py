"""What editors decided.

Stories and events are named by number and not by foreign key: their rows last only while they have posts, and
come back under the same number.
"""

from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.utils import timezone

from ranking.news.models.answers import RATINGS
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.posts.models import Post


class Scope(models.TextChoices):
    STORY = "story"
    EVENT = "event"

    @property
    def noun(self) -> str:
        return gettext("event") if self == Scope.EVENT else gettext("story")

    @property
    def plural(self) -> str:
        return gettext("events") if self == Scope.EVENT else gettext("stories")


class Action(models.TextChoices):
    PIN = "pin", gettext_lazy("Pinned")
    UNPIN = "unpin", gettext_lazy("Unpinned")
    HIDE = "hide", gettext_lazy("Hidden")
    SHOW = "show", gettext_lazy("Shown again")
    CONFIRMED = "confirmed", gettext_lazy("Marked as confirmed")
    DISPUTED = "disputed", gettext_lazy("Marked as disputed")
    FALSE = "false", gettext_lazy("Marked as false")
    UNMARK = "unmark", gettext_lazy("Mark removed")
    RETITLE = "retitle", gettext_lazy("Retitled")
    MERGE = "merge", gettext_lazy("Merged")
    SPLIT = "split", gettext_lazy("Split")
    GROUP = (
        "group",
        gettext_lazy("Kept together"),
    )  # all that is known of a merge or a split from before there were records
    NOTE = "note", gettext_lazy("Note added")
    ASSIGN = "assign", gettext_lazy("Assigned")
    UNASSIGN = "unassign", gettext_lazy("Assignment ended")
    NEWS = "news", gettext_lazy("News")
    NOT_NEWS = "not-news", gettext_lazy("Not news")
    RATE = "rate", gettext_lazy("Rated")
    UNDO = "undo", gettext_lazy("Undone")


# Within each of the first five, a later decision replaces an earlier one.
PINS = (Action.PIN, Action.UNPIN)
VISIBILITIES = (Action.HIDE, Action.SHOW)
FACT_CHECKS = (Action.CONFIRMED, Action.DISPUTED, Action.FALSE, Action.UNMARK)
TITLES = (Action.RETITLE,)
ANSWERS = (Action.NEWS, Action.NOT_NEWS)
GROUPINGS = (Action.MERGE, Action.SPLIT, Action.GROUP)
ASSIGNMENTS = (Action.ASSIGN, Action.UNASSIGN)
HANDOVERS = (Action.NOTE, *ASSIGNMENTS)  # of an event only, and for editors' eyes only
EDITS = (*PINS, *VISIBILITIES, *FACT_CHECKS, *TITLES, *GROUPINGS, *HANDOVERS)  # of a story or an event
POST_ACTIONS = (*ANSWERS, Action.RATE)


class DecisionQuerySet(models.QuerySet["Decision"]):
    def not_undone(self) -> "DecisionQuerySet":
        return self.filter(undoes=None, undone_by=None)

    def on(self, scope: Scope, *numbers: int) -> "DecisionQuerySet":
        named = models.Q(target__in=numbers) | models.Q(other__in=numbers)
        return self.filter(named, scope=scope, action__in=EDITS)

    def on_post(self, key: int) -> "DecisionQuerySet":
        return self.filter(subjects__post=key, action__in=POST_ACTIONS)

    def latest_id(self) -> int:
        return self.aggregate(latest=models.Max("pk"))["latest"] or 0


class Decision(models.Model):
    """One thing that an editor did. Rows are never changed or deleted: an undo is a new row."""

    # Either is null where it was not kept, before there were records.
    editor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField(null=True, default=timezone.now)
    action = models.CharField(max_length=10, choices=Action)
    rating = models.PositiveSmallIntegerField(null=True, choices=RATINGS)  # an answer may come with one
    title = models.TextField(blank=True)  # empty gives the headline back to the posts
    remark = models.TextField(blank=True)  # a mark's reason, which readers see; a note; or a word to the assignee
    evidence = models.TextField(blank=True)  # for a mark: web addresses, one a line
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    scope = models.CharField(max_length=5, choices=Scope, default=Scope.STORY)  # of the next two
    target = models.BigIntegerField(null=True, db_index=True)  # for a post's answer, the story that it was in
    other = models.BigIntegerField(null=True, db_index=True)  # merged into `target`, or split off it
    left_event = models.BigIntegerField(null=True)  # the event that a merged story was in
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    objects = DecisionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        if self.action == Action.MERGE:
            return gettext("Merged with {scope} {other}", scope=Scope(self.scope).noun, other=self.other)
        if self.action == Action.SPLIT:
            return gettext(
                "Split into {kind} {one} and {other}", kind=Scope(self.scope).plural, one=self.target, other=self.other
            )
        if self.action == Action.RETITLE:
            return gettext("Retitled ‘{title}’", title=self.title) if self.title else gettext("Title removed")
        if self.action == Action.ASSIGN:
            return gettext("Assigned to {assignee}", assignee=self.assignee)
        if self.action == Action.RATE:
            return gettext("Rated {rating}", rating=self.rating) if self.rating else gettext("Rating removed")
        return str(self.get_action_display()) + (gettext(", rated {rating}", rating=self.rating) if self.rating else "")

    @property
    def evidence_links(self) -> list[tuple[str, str]]:
        """Each address, with its host."""
        return [(link, (urlsplit(link).hostname or link).removeprefix("www.")) for link in self.evidence.split()]


class DecisionPost(models.Model):
    """A post that a decision was made on."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="subjects")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    moved = models.BooleanField(default=False)  # to the other story or event, by a merge or a split
