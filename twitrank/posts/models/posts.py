from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual

from twitrank.platforms.records import ATTACHMENTS, PostRecord
from twitrank.platforms.registry import PLATFORMS, platform_for
from twitrank.posts.models.imports import Import
from twitrank.text.unicode import without_excess_marks

# PostgreSQL cannot index a much longer id, and no post has one.
IS_REPOST = models.Q(LessThanOrEqual(Length("repost_of"), 500), repost_of__gt="")
IS_QUOTE = models.Q(LessThanOrEqual(Length("quote_of"), 500), quote_of__gt="")


class Sourced(models.Model):
    """What posts and accounts share: the author's counts, and where the row came from."""

    # The import that brought it first, or none for a fetch. Only undo looks for it, so imports keep up no index.
    origin = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    followers = models.BigIntegerField(null=True)
    following = models.BigIntegerField(null=True)
    statuses = models.BigIntegerField(null=True)
    favourites = models.BigIntegerField(null=True)

    class Meta:
        abstract = True


class AccountFields(Sourced):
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
        abstract = True


class Account(AccountFields):
    """An author's latest known profile. It is found by the platform's id where there is one, else by handle."""

    first_version = models.BigIntegerField(default=0)  # the key that its first AccountVersion has, or would get

    class Meta:
        indexes = [
            models.Index(fields=["handle_key"], name="account_by_handle"),
            models.Index(fields=["source_id"], name="account_by_source_id"),
        ]

    def __str__(self) -> str:
        return without_excess_marks(self.name or self.handle or self.source_id)

    def get_absolute_url(self) -> str:
        return f"/accounts/{self.pk}/"

    @property
    def url(self) -> str:
        return platform_for(self.platform).account_address(self.handle, self.source_id)

    @property
    def platform_name(self) -> str:
        return PLATFORMS.get(self.platform, self.platform)


class PostFields(Sourced):
    platform = models.CharField(max_length=30, blank=True)
    source_id = models.TextField()
    spelling = models.TextField(blank=True)  # the id as it was imported, where that is not `source_id`
    created_at = models.DateTimeField()
    dated = models.BooleanField(default=True)  # if not, `created_at` is when the post was stored
    text = models.TextField(blank=True)
    link = models.TextField(blank=True)
    language = models.CharField(max_length=3)
    account_version = models.BigIntegerField(null=True)  # the AccountVersion that came with it
    author_location = models.TextField(blank=True)
    reposts = models.BigIntegerField(null=True)
    replies = models.BigIntegerField(null=True)
    likes = models.BigIntegerField(null=True)
    counts_at = models.DateTimeField(null=True)
    repost_of = models.TextField(blank=True)
    reply_to = models.TextField(blank=True)
    pictures = models.TextField(blank=True)  # this and the next seven are as in a PostRecord
    card_title = models.TextField(blank=True)
    card_description = models.TextField(blank=True)
    card_picture = models.TextField(blank=True)
    quote_of = models.TextField(blank=True)
    quoted_author = models.TextField(blank=True)
    quoted_text = models.TextField(blank=True)
    quoted_pictures = models.TextField(blank=True)
    deleted = models.BooleanField(default=False)  # its text is gone, and the row stays for the sake of its grades

    class Meta:
        abstract = True


class QuotedPost(NamedTuple):
    author: str
    text: str
    pictures: str
    key: int  # of the stored post that has those pictures
    url: str


class Post(PostFields):
    """Written only by `store`. The author's counts and location are as they were when the post was first seen."""

    id = models.BigIntegerField(primary_key=True)  # see keys.py
    tokens = models.TextField(blank=True)
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="posts", db_index=False)

    quoted_post: "Post | None" = None  # see quoted_posts.py

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source_id", "platform"], name="one_post_an_id")]
        indexes = [
            models.Index(fields=["account", "id"], name="timeline"),
            models.Index(fields=["repost_of"], condition=IS_REPOST, name="reposts"),
            models.Index(fields=["quote_of"], condition=IS_QUOTE, name="quotes"),
        ]

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def public_id(self) -> str:
        """The id under which the post was imported."""
        return self.spelling or self.source_id

    @property
    def url(self) -> str:
        return "" if settings.DEMO else platform_for(self.platform).post_address(self.source_id)

    @property
    def platform_name(self) -> str:
        return PLATFORMS.get(self.platform, self.platform)

    @property
    def quoted(self) -> QuotedPost:
        url = "" if settings.DEMO else platform_for(self.platform).post_address(self.quote_of)
        if stored := self.quoted_post:
            return QuotedPost((stored.account or _NOBODY).handle, stored.text, stored.pictures, stored.pk, url)
        return QuotedPost(self.quoted_author, self.quoted_text, self.quoted_pictures, self.pk, url)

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
            **{name: getattr(self, name) for name in ATTACHMENTS},
        )


_NOBODY = Account()


class StoreState(models.Model):
    """One row. Writers lock it, so batches never interleave, and it saves counting a million posts."""

    serial = models.BigIntegerField(default=0)
    posts = models.BigIntegerField(default=0)
    account_versions = models.BigIntegerField(default=0)  # the last key that was given to one

    @classmethod
    def lock(cls) -> "StoreState":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    def current(cls) -> "StoreState":
        return cls.objects.filter(pk=1).first() or cls()
