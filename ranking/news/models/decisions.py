"""What editors decided, and what is derived from that about stories.

Stories are named by number and not by foreign key: a story's row lasts only while it has posts, and comes back under
the same number.
"""

from django.conf import settings
from django.db import models
from django.utils import timezone

from ranking.news.models.answers import RATINGS
from ranking.news.models.stories import FactCheck
from twitrank.posts.models import Post


class Action(models.TextChoices):
    PIN = "pin", "Pinned"
    UNPIN = "unpin", "Unpinned"
    HIDE = "hide", "Hidden"
    SHOW = "show", "Shown again"
    CONFIRMED = "confirmed", "Marked as confirmed"
    DISPUTED = "disputed", "Marked as disputed"
    FALSE = "false", "Marked as false"
    UNMARK = "unmark", "Mark removed"
    MERGE = "merge", "Merged"
    SPLIT = "split", "Split"
    GROUP = "group", "Kept together"  # all that is known of a merge or a split from before there were records
    NEWS = "news", "News"
    NOT_NEWS = "not-news", "Not news"
    RATE = "rate", "Rated"
    UNDO = "undo", "Undone"


# Within each of the first four, a later decision replaces an earlier one.
PINS = (Action.PIN, Action.UNPIN)
VISIBILITIES = (Action.HIDE, Action.SHOW)
FACT_CHECKS = (Action.CONFIRMED, Action.DISPUTED, Action.FALSE, Action.UNMARK)
ANSWERS = (Action.NEWS, Action.NOT_NEWS)
GROUPINGS = (Action.MERGE, Action.SPLIT, Action.GROUP)
STORY_ACTIONS = (*PINS, *VISIBILITIES, *FACT_CHECKS, *GROUPINGS)
POST_ACTIONS = (*ANSWERS, Action.RATE)


class DecisionQuerySet(models.QuerySet["Decision"]):
    def not_undone(self) -> "DecisionQuerySet":
        return self.filter(undoes=None, undone_by=None)

    def on_stories(self, *story_ids: int) -> "DecisionQuerySet":
        named = models.Q(story__in=story_ids) | models.Q(other_story__in=story_ids)
        return self.filter(named, action__in=STORY_ACTIONS)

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
    story = models.BigIntegerField(null=True, db_index=True)  # for a post's answer, the story that it was in
    other_story = models.BigIntegerField(null=True, db_index=True)  # merged into `story`, or split off it
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    objects = DecisionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        if self.action == Action.MERGE:
            return f"Merged with story {self.other_story}"
        if self.action == Action.SPLIT:
            return f"Split into stories {self.story} and {self.other_story}"
        if self.action == Action.RATE:
            return f"Rated {self.rating}" if self.rating else "Rating removed"
        return self.get_action_display() + (f", rated {self.rating}" if self.rating else "")


class DecisionPost(models.Model):
    """A post that a decision was made on."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="subjects")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    moved = models.BooleanField(default=False)  # to the other story, by a merge or a split


class EditedStory(models.Model):
    """What the decisions on a story add up to. No model merges such a story."""

    id = models.BigIntegerField(primary_key=True)  # the story's
    pinned_at = models.DateTimeField(null=True)
    hidden = models.BooleanField(default=False)
    fact_check = models.CharField(max_length=10, choices=FactCheck, blank=True)
    in_force = models.BooleanField(default=False)  # it is pinned, hidden, marked, merged or split


class Membership(models.Model):
    """A post of an edited story. Unlike its report, this stays when the post is erased or is called not news."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="membership")
    story = models.ForeignKey(EditedStory, models.CASCADE, related_name="memberships")
    fingerprint = models.BigIntegerField(null=True, db_index=True)  # finds copies without keeping any words
    detected = models.BooleanField()  # a model has called it news, so no later one takes it out
