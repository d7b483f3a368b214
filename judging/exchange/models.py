"""What each import said of queries and candidates, so that any one of them can be taken back."""

from django.db import models
from django.utils import timezone

from judging.desk.models import Answer
from judging.queries.models import Query
from twitrank.posts.models import Import, Post


class ImportedQuery(models.Model):
    """A query as one imported file named it."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="imported_queries")
    query = models.ForeignKey(Query, models.CASCADE, related_name="imports")
    imported_at = models.DateTimeField(default=timezone.now)
    added = models.BooleanField(default=False)  # the query is here because of this import
    settings = models.JSONField(default=dict)  # the fields that the file gave
    replaced = models.JSONField(default=dict)  # the earlier values of those that it changed

    def __str__(self) -> str:
        return f"Query {self.query_id} in import {self.source_id}"


class ImportedCandidate(models.Model):
    """All that a file said of a post, also what was known already: that counts once an earlier import is undone."""

    imported_query = models.ForeignKey(ImportedQuery, models.CASCADE, related_name="candidates")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    added = models.BooleanField(default=False)  # the candidate is here because of this import
    entry = models.TextField()  # an `entries.FileEntry`, as JSON

    def __str__(self) -> str:
        return f"Post {self.post_id} of imported query {self.imported_query_id}"


class DisplacedAnswer(models.Model):
    """An answer without a source that stood until an import replaced it."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="displacement")

    def __str__(self) -> str:
        return f"Answer {self.answer_id}"
