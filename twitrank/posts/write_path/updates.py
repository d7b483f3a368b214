"""Changing stored posts, with their keys, the index and whatever follows them. All of it under `StoreState.lock()`."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from operator import attrgetter

from django.db import transaction
from msgspec import structs

from twitrank.core import sql
from twitrank.platforms.records import PICTURE_LISTS
from twitrank.posts import index, vocabulary
from twitrank.posts.keys import SERIAL_MASK, key_at
from twitrank.posts.models import Batch, Post
from twitrank.posts.pictures import cache
from twitrank.posts.signals import posts_changing, posts_stored
from twitrank.posts.write_path.bulk import apply_changes, differences, references_to
from twitrank.posts.write_path.post_rows import FIELDS, PostStruct

# Stories, vectors and groups of copies are worked out from these.
_FOLLOWED = {"id", "text", "language", "link", "repost_of", "account"}
_BOOKKEEPING = {"origin", "account_version"}
_picture_lists = attrgetter(*PICTURE_LISTS)


def update_posts(changes: Iterable[tuple[PostStruct, PostStruct]]) -> int:
    """Takes each post as it is stored and as it should be, which gets its key. Returns how many changed."""
    updates, moves, reindexed, reworded = {}, {}, [], []
    dropped_pictures: set[str] = set()
    for old, new in changes:
        new.id = key_at(new.created_at) | old.id & SERIAL_MASK
        if new == old:
            continue
        updates[new.id] = differences(FIELDS, structs.astuple(old), structs.astuple(new))
        if new.id != old.id:
            moves[old.id] = new.id
        if new.entry() != old.entry():
            reindexed.append((old.entry(), new.entry()))
        if new.text != old.text:
            reworded.append((old.id, old.text, new.text))
        if _picture_lists(new) != _picture_lists(old):
            dropped_pictures |= cache.urls_in(_picture_lists(old)) - cache.urls_in(_picture_lists(new))
    if moves:
        _move(moves)
    apply_changes(Post, updates)
    cache.forget(dropped_pictures)
    if reindexed:
        index.backend().remove([old for old, _ in reindexed])
        index.backend().add([new for _, new in reindexed])
    vocabulary.follow_changes(reworded)
    note_rewritten([key for key, fields in updates.items() if fields.keys() & _FOLLOWED])
    return sum(bool(fields.keys() - _BOOKKEEPING) for fields in updates.values())


def note_rewritten(keys: Collection[int]) -> None:
    for some in sql.chunks(keys, sql.KEYS_A_QUERY):
        announce(Batch.objects.create(newest_key=max(some), rewritten=Batch.pack(some)))


def announce(batch: Batch) -> None:
    transaction.on_commit(partial(posts_stored.send, Post, batch=batch))


def _move(new_keys: Mapping[int, int]) -> None:
    """A key holds its post's time, so a post that gets another time moves, with all that points to it."""
    posts_changing.send(Post, keys=list(new_keys))
    for rows, name in [*references_to(Post), (Post.objects.all(), "id")]:
        present = set(rows.filter(**{f"{name}__in": new_keys}).values_list(name, flat=True))
        sql.update_rows(rows.model, (name,), [(new_keys[key], key) for key in present], by=name)
