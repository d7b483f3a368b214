from django.db import models
from django.utils import timezone

from judging.queries.models.query import Query
from twitrank.posts.models import Post

COUNTS = ("followers", "following", "statuses", "favourites", "reposts", "replies", "likes")


class Candidate(models.Model):
    """A post that is to be graded for a query."""

    class Review(models.IntegerChoices):
        NONE = 0
        DISAGREEMENT = 1
        NOBODY_COULD_TELL = 2

    query = models.ForeignKey(Query, models.CASCADE, related_name="candidates", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="candidates")
    source = models.CharField(max_length=100, blank=True)
    added_at = models.DateTimeField(default=timezone.now)
    priority = models.FloatField(default=0)

    # The post's counts as they were when it was added, so that training never sees the future.
    followers = models.BigIntegerField(null=True, blank=True)
    following = models.BigIntegerField(null=True, blank=True)
    statuses = models.BigIntegerField(null=True, blank=True)
    favourites = models.BigIntegerField(null=True, blank=True)
    reposts = models.BigIntegerField(null=True, blank=True)
    replies = models.BigIntegerField(null=True, blank=True)
    likes = models.BigIntegerField(null=True, blank=True)

    # Copies within a query share a key. One of them leads: editors see only that one.
    copy_key = models.BigIntegerField(default=0)
    leads = models.BooleanField(default=True)
    copies = models.PositiveIntegerField(default=0)
    # Its author deleted the post. It keeps its grades, and gets no more.
    erased = models.BooleanField(default=False)

    # What follows from the editors' answers. The desk keeps these up to date, in the transaction that saves an answer.
    needed = models.PositiveSmallIntegerField(default=1)
    grade = models.PositiveSmallIntegerField(null=True, blank=True)
    review = models.PositiveSmallIntegerField(choices=Review, default=Review.NONE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "post"], name="candidate_once")]
        indexes = [
            models.Index(fields=["query", "copy_key"], name="candidate_copies"),
            models.Index(
                fields=["query", "-priority", "-post"], condition=models.Q(needed__gt=0), name="candidate_queue"
            ),
            # Progress is counted from this index alone.
            models.Index(fields=["query", "leads", "erased", "grade", "needed"], name="candidate_progress"),
            models.Index(fields=["review", "query"], condition=models.Q(review__gt=0), name="candidate_review"),
        ]

    def __str__(self) -> str:
        return f"Post {self.post_id} for query {self.query_id}"
