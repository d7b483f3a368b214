from django.db import models


class Word(models.Model):
    """A word as posts spell it, in lower case, for completion. See vocabulary.py."""

    text = models.TextField(primary_key=True)
    start = models.TextField()  # its first letters: unlike a range of texts, they mean the same in every collation
    uses = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["start"], name="word_by_start")]


class WordsCounted(models.Model):
    """One row: the last batch whose posts are in `Word`, and the last of those posts' serial numbers."""

    batch = models.BigIntegerField(default=0)
    serial = models.BigIntegerField(default=0)

    @classmethod
    def current(cls) -> "WordsCounted":
        return cls.objects.filter(pk=1).first() or cls(pk=1)
