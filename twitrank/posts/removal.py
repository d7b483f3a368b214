"""Taking posts out: erasing what their authors withdrew, and removing what nobody needs."""

from collections.abc import Sequence

from django.db import transaction

from twitrank.posts import index
from twitrank.posts.models import Post, Tally
from twitrank.posts.protection import protected_keys
from twitrank.posts.signals import posts_changing, posts_erased, posts_in_use


def _unindex(keys: Sequence[int]) -> None:
    posts_erased.send(Post, keys=keys)
    rows = Post.objects.filter(pk__in=keys).values_list("pk", "tokens", "platform", "language")
    index.backend().remove([index.Entry(*row) for row in rows])


@transaction.atomic
def erase_posts(keys: Sequence[int]) -> None:
    """The text goes; the row stays, for its grades and so that no later record brings the post back."""
    Tally.lock()
    _unindex(keys)
    Post.objects.filter(pk__in=keys).update(deleted=True, text="", tokens="", link="", author_location="")


@transaction.atomic
def remove_posts(keys: Sequence[int]) -> int:
    """Remove, for good, those of a few hundred posts that no other part needs. Returns how many went."""
    tally = Tally.lock()
    posts_changing.send(Post, keys=keys)
    needed = protected_keys(keys) | {key for _, kept in posts_in_use.send(Post, keys=keys) for key in kept or ()}
    unneeded = [key for key in keys if key not in needed]
    _unindex(unneeded)
    removed = Post.objects.filter(pk__in=unneeded).only("pk").delete()[1].get(Post._meta.label, 0)
    tally.posts -= removed
    tally.save()
    return removed
