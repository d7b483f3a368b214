"""What editors' decisions add up to. These rows stay while a story or an event has no row of its own."""

from typing import Any

from django.db import models

from ranking.news.models.decisions import Decision
from ranking.news.models.stories import FactCheck
from twitrank.posts.models import Post

WARNINGS = (FactCheck.DISPUTED, FactCheck.FALSE)
_GRAVITY = ("", FactCheck.CONFIRMED, *WARNINGS)


def gravest(*fact_checks: str) -> str:
    return max(fact_checks, key=_GRAVITY.index)


class Edited(models.Model):
    id = models.BigIntegerField(primary_key=True)  # the story's or the event's
    pinned_at = models.DateTimeField(null=True)
    hidden = models.BooleanField(default=False)
    fact_check = models.CharField(max_length=10, choices=FactCheck, blank=True)
    checked_by = models.BigIntegerField(default=0)  # the Decision that gave the fact check
    title = models.TextField(blank=True)
    in_force = models.BooleanField(default=False)  # it is pinned, hidden, marked, retitled, merged or split

    class Meta:
        abstract = True


class EditedEvent(Edited):
    """No model merges such an event away, or takes a story out of it."""

    def shown(self, totals: dict[str, Any]) -> dict[str, Any]:
        """The event's columns, given those that its stories add up to."""
        return totals | {
            "pinned_at": max(filter(None, (self.pinned_at, totals["pinned_at"])), default=None),
            "hidden": self.hidden or totals["hidden"],
            "fact_check": self.fact_check,
            "title": self.title,
        }


class Assignment(models.Model):
    """An assignment that stands, and the event that it is now of. A merged event has those of both."""

    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="+")
    event = models.ForeignKey(EditedEvent, models.CASCADE, related_name="assignments")


class EditedStory(Edited):
    """A story that editors decided on, or that an edited event holds. No model merges one of the first kind."""

    event = models.ForeignKey(EditedEvent, models.SET_NULL, null=True, related_name="stories")
    confirmed_with_event = models.BooleanField(default=False)

    def shown(self) -> dict[str, Any]:
        """The story's columns. It is hidden and marked with its event, but not pinned or retitled."""
        return {
            "pinned_at": self.pinned_at,
            "hidden": self.hidden or bool(self.event and self.event.hidden),
            "fact_check": self.shown_fact_check,
            "title": self.title,
        }

    @property
    def shown_fact_check(self) -> str:
        """An event's warning covers its later stories too. Its confirmation does not, since nobody checked those."""
        if self.event is None:
            return self.fact_check
        if self.event.fact_check not in WARNINGS:
            return self.fact_check or (self.event.fact_check if self.confirmed_with_event else "")
        is_exception = self.fact_check and self.checked_by > self.event.checked_by  # such as the police's denial
        return self.fact_check if is_exception else gravest(self.fact_check, self.event.fact_check)

    @property
    def shown_check(self) -> int:
        """The Decision that gave the fact check which it shows."""
        return (
            self.checked_by if self.event is None or self.fact_check == self.shown_fact_check else self.event.checked_by
        )


class Membership(models.Model):
    """A post of an edited story. Unlike its report, this stays when the post is erased or is called not news."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="membership")
    story = models.ForeignKey(EditedStory, models.CASCADE, related_name="memberships")
    fingerprint = models.BigIntegerField(null=True, db_index=True)  # finds copies without keeping any words
    detected = models.BooleanField()  # a model has called it news, so no later one takes it out
