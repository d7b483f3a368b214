from django.db import models
from django.utils import timezone

from judging.feeds.models import Headline
from judging.queries.models.query import Query
from twitrank.posts.models import Post
from twitrank.text.markup import plain_text


class Suggestion(models.Model):
    """A query proposed for a group of headlines, or for an event of the news page.

    It stays once decided, so that its event is not proposed again.
    """

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    words = models.CharField(max_length=500, blank=True)
    place = models.CharField(max_length=200, blank=True)
    event_time = models.DateTimeField(null=True, blank=True)
    edited = models.BooleanField(default=False)  # later headlines then leave the three above alone
    headline = models.TextField(blank=True)  # the most typical one
    outlets = models.PositiveIntegerField(default=1)
    size = models.PositiveIntegerField(default=1)
    latest_at = models.DateTimeField(default=timezone.now)  # when its newest headline was published
    grown_at = models.DateTimeField(default=timezone.now, db_index=True)  # when it last gained one
    headlines = models.ManyToManyField(Headline, related_name="suggestions")
    query = models.ForeignKey(Query, models.SET_NULL, null=True, related_name="+")

    # Without headlines: `outlets` then counts the event's accounts or, if more, its stories, and `size` its posts.
    event = models.BigIntegerField(null=True, unique=True)  # its number in ranking.news
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")  # the most widely reported

    def __str__(self) -> str:
        return self.words

    @property
    def example(self) -> str:
        return self.headline or (plain_text(self.post.text) if self.post else "")
