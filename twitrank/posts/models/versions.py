"""What each import and fetch said of a post or an account, in order, so that an undo can replay the rest.

A row that only one of them brought has no versions: it is its own. When a second brings it, the row as it stands
becomes the first version, and every record from then on is another.
"""

from django.db import models

from twitrank.posts.models.posts import Account, AccountFields, Post, PostFields


class PostVersion(PostFields):
    post = models.ForeignKey(Post, models.CASCADE, related_name="versions")
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")


class AccountVersion(AccountFields):
    """An account also gets versions when it comes under another handle or without its id."""

    id = models.BigIntegerField(primary_key=True)  # counted by `StoreState`, since posts name it before it exists
    account = models.ForeignKey(Account, models.CASCADE, related_name="versions")

    class Meta:
        indexes = [models.Index(fields=["handle_key"], name="account_version_by_handle")]
