"""Removing posts that nobody needs."""

from collections.abc import Sequence
from itertools import chain

from django.db import transaction

from twitrank.platforms.records import PICTURE_LISTS
from twitrank.posts import index, vocabulary
from twitrank.posts.models import Post, StoreState
from twitrank.posts.pictures import cache
from twitrank.posts.protection import protected_keys
from twitrank.posts.signals import posts_changing, posts_erased


def unindex(keys: Sequence[int]) -> None:
    """Drop all that was derived from these posts' text and pictures."""
    posts_erased.send(Post, keys=keys)
    texts = Post.objects.filter(pk__in=keys).values_list("pk", "text")
    vocabulary.follow_changes([(key, text, "") for key, text in texts])
    lists = Post.objects.select_for_update().filter(pk__in=keys).values_list(*PICTURE_LISTS)
    cache.forget(cache.urls_in(chain.from_iterable(lists)))
    index.backend().remove(list(index.entries_of(Post.objects.filter(pk__in=keys))))


@transaction.atomic
def remove_posts(keys: Sequence[int]) -> int:
    """Remove, for good, those of a few hundred posts that nobody has worked on. Returns how many went."""
    state = StoreState.lock()
    posts_changing.send(Post, keys=keys)
    unneeded = sorted(set(keys) - protected_keys(keys))
    unindex(unneeded)
    removed = Post.objects.filter(pk__in=unneeded).only("pk").delete()[1].get(Post._meta.label, 0)
    state.posts -= removed
    state.save()
    return removed
