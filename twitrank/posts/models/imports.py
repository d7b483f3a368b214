from array import array
from collections.abc import Sequence
from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.files.reading import Reading


class Import(models.Model):
    """One file or folder that was read, and what came of it."""

    name = models.TextField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")  # the latest, if any ran as one
    finished_at = models.DateTimeField(null=True)
    undo_started_at = models.DateTimeField(null=True)  # from then on its records count for nothing
    undone_at = models.DateTimeField(null=True)
    posts = models.BigIntegerField(default=0)  # read, whether new or known
    added = models.BigIntegerField(default=0)
    updated = models.BigIntegerField(default=0)
    clashes = models.BigIntegerField(default=0)  # rows whose id belongs to a post with another text
    conflicts = models.BigIntegerField(default=0)  # rows that give a known post another author, time or link
    conflicts_with = models.JSONField(default=list)  # the earlier imports whose values were kept, in either case
    erased = models.BigIntegerField(default=0)
    accounts = models.BigIntegerField(default=0)  # profiles that came without a post
    bad_rows = models.BigIntegerField(default=0)
    skipped_files = models.BigIntegerField(default=0)
    notes = models.JSONField(default=list)  # a line each for judgments, headlines, and an undo
    incomplete = models.BooleanField(default=False)  # its notes name judgments or settings that were not taken
    understood = models.JSONField(default=dict)  # `reading`, as it is stored
    failure = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("imports:report", args=[self.pk])

    @classmethod
    def undone_ids(cls) -> set[int]:
        """Also of those whose undo is under way, or was interrupted."""
        return set(cls.objects.exclude(undo_started_at=None).values_list("pk", flat=True))

    @cached_property
    def reading(self) -> Reading:
        """What its readers understood. They add to it as they go."""
        return msgspec.convert(self.understood, Reading)

    def save_with_reading(self, fields: Sequence[str]) -> None:
        self.understood = msgspec.to_builtins(self.reading, enc_hook=str)  # for lazy text
        self.save(update_fields=[*fields, "understood"])

    @property
    def can_be_undone(self) -> bool:
        return not self.undone_at and bool(self.posts or self.accounts)

    @property
    def summary(self) -> str:
        known = self.posts - self.added - self.updated
        kinds = {gettext("new"): self.added, gettext("updated"): self.updated, gettext("known already"): known}
        detail = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
        earlier = gettext(" and ").join(map(str, self.conflicts_with))
        sentences = {
            gettext("Read {posts}: {detail}.", posts=counted(self.posts, "post"), detail=detail): self.posts,
            gettext(
                "Kept the earlier text for {ids} that came with another; if the ids are only row numbers, undo"
                " this and import it without its id column.",
                ids=counted(self.clashes, "id"),
            ): self.clashes,
            gettext(
                "Kept the earlier author, time or link of {posts}.", posts=counted(self.conflicts, "post")
            ): self.conflicts,
            gettext(
                "If the earlier values are wrong, undo import {earlier}, and this file's take their place.",
                earlier=earlier,
            ): earlier,
            gettext("Read {profiles}.", profiles=counted(self.accounts, "profile")): self.accounts,
            gettext("Erased {posts}.", posts=counted(self.erased, "deleted post")): self.erased,
            gettext("Left out {rows}.", rows=counted(self.bad_rows, "bad row")): self.bad_rows,
            gettext(
                "Could not read {values}.", values=counted(self.reading.lost_count, "value")
            ): self.reading.lost_count,
            gettext("Skipped {files}.", files=counted(self.skipped_files, "file")): self.skipped_files,
        }
        parts = [sentence for sentence, count in sentences.items() if count] + self.reading.warnings + self.notes
        return " ".join(parts) or (gettext("It holds no posts.") if self.finished_at and not self.failure else "")


class LeftOut(models.Model):
    """A row that an import could not read or, without a line, a whole file."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="left_out")
    file = models.TextField()
    line = models.BigIntegerField()
    cause = models.TextField()

    def __str__(self) -> str:
        return (
            gettext("{file}, line {line}: {cause}", file=self.file, line=self.line, cause=self.cause)
            if self.line
            else f"{self.file}: {self.cause}"
        )


class Batch(models.Model):
    """The posts that one write added or rewrote. Scoring and topping up follow batches, so posts need no index."""

    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="batches")
    stored_at = models.DateTimeField(default=timezone.now)
    newest_key = models.BigIntegerField(default=0)
    added = models.BinaryField(default=bytes)
    rewritten = models.BinaryField(default=bytes)  # known posts whose key, text, link or author changed

    @staticmethod
    def pack(keys: list[int]) -> bytes:
        return array("q", keys).tobytes()

    @staticmethod
    def unpack(packed: bytes | memoryview) -> list[int]:
        return array("q", bytes(packed)).tolist()

    @property
    def fresh_keys(self) -> list[int]:
        """The posts that have text to score or match. Some may have been removed since."""
        return self.unpack(self.added) + self.unpack(self.rewritten)
