from django.db import models


class Tombstone(models.Model):
    """Word that a post was deleted, whether or not it is stored. It holds only digests: see quotes.py."""

    outlives_restore = True

    id = models.BigIntegerField(primary_key=True)  # of the post's platform and id
    # Of its first words, and of its author with more of them. Empty until its text has been seen.
    opening = models.BigIntegerField(null=True)
    quote = models.BigIntegerField(null=True)
    # Counts the notices of a whole platform's stream, of which only the latest are kept. Empty if it is kept for good.
    turn = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["quote"], condition=models.Q(quote__isnull=False), name="tombstone_by_quote"),
            models.Index(fields=["turn"], condition=models.Q(turn__isnull=False), name="tombstone_by_turn"),
        ]
