from array import array

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from twitrank.posts.addresses import account_address, post_address
from twitrank.posts.record import PLATFORMS, PostRecord


class AuthorCounts(models.Model):
    followers = models.BigIntegerField(null=True)
    following = models.BigIntegerField(null=True)
    statuses = models.BigIntegerField(null=True)
    favourites = models.BigIntegerField(null=True)

    class Meta:
        abstract = True


class Account(AuthorCounts):
    """An author's latest known profile. It is found by the platform's id where there is one, else by handle."""

    platform = models.CharField(max_length=30, blank=True)
    source_id = models.TextField(blank=True)
    handle = models.TextField(blank=True)
    handle_key = models.TextField(blank=True)  # the handle in lower case
    name = models.TextField(blank=True)
    description = models.TextField(blank=True)
    verified = models.BooleanField(null=True)
    verification = models.TextField(blank=True)
    location = models.TextField(blank=True)
    seen_at = models.DateTimeField(null=True)  # the time of the newest record that described it

    class Meta:
        indexes = [
            models.Index(fields=["handle_key"], name="account_by_handle"),
            models.Index(fields=["source_id"], name="account_by_source_id"),
        ]

    def __str__(self) -> str:
        return self.name or self.handle or self.source_id

    @property
    def url(self) -> str:
        return account_address(self.platform, self.handle, self.source_id)

    @property
    def platform_name(self) -> str:
        return PLATFORMS.get(self.platform, self.platform)


class Post(AuthorCounts):
    """Written only by `store`. The author's counts and location are as they were when the post was first seen."""

    id = models.BigIntegerField(primary_key=True)  # see keys.py
    platform = models.CharField(max_length=30, blank=True)
    source_id = models.TextField()
    spelling = models.TextField(blank=True)  # the id as it was imported, where that is not `source_id`
    created_at = models.DateTimeField()
    dated = models.BooleanField(default=True)  # if not, `created_at` is when the post was stored
    text = models.TextField(blank=True)
    tokens = models.TextField(blank=True)
    link = models.TextField(blank=True)
    language = models.CharField(max_length=3)
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="posts", db_index=False)
    author_location = models.TextField(blank=True)
    reposts = models.BigIntegerField(null=True)
    replies = models.BigIntegerField(null=True)
    likes = models.BigIntegerField(null=True)
    counts_at = models.DateTimeField(null=True)
    repost_of = models.TextField(blank=True)
    reply_to = models.TextField(blank=True)
    deleted = models.BooleanField(default=False)  # its text is gone, and the row stays for the sake of its grades

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source_id", "platform"], name="one_post_an_id")]
        indexes = [models.Index(fields=["account", "id"], name="timeline")]

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def public_id(self) -> str:
        """The id under which the post was imported."""
        return self.spelling or self.source_id

    @property
    def url(self) -> str:
        return "" if settings.DEMO else post_address(self.platform, self.source_id)

    @property
    def platform_name(self) -> str:
        return PLATFORMS.get(self.platform, self.platform)

    def as_record(self) -> PostRecord:
        """Fetch with select_related("account") when converting many."""
        account = self.account or _NOBODY
        return PostRecord(
            id=self.public_id,
            platform=self.platform,
            created_at=self.created_at if self.dated else None,
            text=self.text,
            link=self.link,
            author=account.handle,
            author_name=account.name,
            author_description=account.description,
            author_verified=account.verified,
            author_location=self.author_location,
            followers=self.followers,
            following=self.following,
            statuses=self.statuses,
            favourites=self.favourites,
            reposts=self.reposts,
            replies=self.replies,
            likes=self.likes,
            author_id=account.source_id,
            language=self.language,
            repost_of=self.repost_of,
            reply_to=self.reply_to,
            counts_at=self.counts_at,
            author_verification=account.verification,
        )


_NOBODY = Account()


class Tally(models.Model):
    """One row. Writers lock it, so batches never interleave, and it saves counting a million posts."""

    serial = models.BigIntegerField(default=0)
    posts = models.BigIntegerField(default=0)

    @classmethod
    def lock(cls) -> "Tally":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    def current(cls) -> "Tally":
        return cls.objects.filter(pk=1).first() or cls()


class Import(models.Model):
    """One file or folder that was read, and what came of it."""

    name = models.TextField()
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")  # the latest, if any ran as one
    finished_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)
    posts = models.BigIntegerField(default=0)  # read, whether new or known
    added = models.BigIntegerField(default=0)
    updated = models.BigIntegerField(default=0)
    clashes = models.BigIntegerField(default=0)  # rows whose id belongs to a post with another text
    erased = models.BigIntegerField(default=0)
    accounts = models.BigIntegerField(default=0)  # profiles that came without a post
    bad_rows = models.BigIntegerField(default=0)
    skipped_files = models.BigIntegerField(default=0)
    queries = models.JSONField(default=list)  # the keys of those that it added
    notes = models.JSONField(default=list)  # a line each for judgments, headlines, and an undo
    failure = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("imports:report", args=[self.pk])

    @property
    def can_be_undone(self) -> bool:
        return not self.undone_at and bool(self.posts or self.accounts or self.queries)

    @property
    def summary(self) -> str:
        known = self.posts - self.added - self.updated
        kinds = {"new": self.added, "updated": self.updated, "known already": known}
        detail = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
        sentences = {
            f"Read {_counted(self.posts, 'post')}: {detail}.": self.posts,
            f"Kept the earlier text for {_counted(self.clashes, 'id')} that came with another; if the ids are only "
            "row numbers, undo this and import it without its id column.": self.clashes,
            f"Read {_counted(self.accounts, 'profile')}.": self.accounts,
            f"Erased {_counted(self.erased, 'deleted post')}.": self.erased,
            f"Left out {_counted(self.bad_rows, 'bad row')}.": self.bad_rows,
            f"Skipped {_counted(self.skipped_files, 'file')}.": self.skipped_files,
        }
        said = [sentence for sentence, count in sentences.items() if count] + self.notes
        return " ".join(said) or ("It holds no posts." if self.finished_at and not self.failure else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class LeftOut(models.Model):
    """A row that an import could not read or, without a line, a whole file."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="left_out")
    file = models.TextField()
    line = models.BigIntegerField()
    cause = models.TextField()

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


class Batch(models.Model):
    """What one write did. Scoring follows batches and undo reverses them, so posts need no index for either."""

    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="batches")
    stored_at = models.DateTimeField(default=timezone.now)
    newest_key = models.BigIntegerField(default=0)
    added = models.BinaryField(default=bytes)
    rewritten = models.BinaryField(default=bytes)  # known posts whose text or time was completed
    seen = models.BinaryField(default=bytes)  # all the posts that were known before
    changes = models.JSONField(default=dict)  # an import's changes to known posts and accounts: see undo.py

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
