"""Following deletions. A deleted post loses its text and pictures in its row, its versions, its reposts and its quotes.

Every notice leaves a tombstone, so it does not matter whether the post or its repost is stored before or after.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max
from msgspec import structs

from twitrank.core.progress import Progress
from twitrank.core.sql import KEYS_A_QUERY, chunks
from twitrank.core.translation import gettext
from twitrank.platforms.records import ATTACHMENTS, CARD, QUOTED, Deletion
from twitrank.platforms.registry import canonical_id
from twitrank.posts import index, quotes
from twitrank.posts.models import Account, Post, PostVersion, StoreState, Tombstone
from twitrank.posts.models.posts import IS_QUOTE, IS_REPOST
from twitrank.posts.removal import unindex
from twitrank.posts.scrub import schedule_scrub
from twitrank.posts.write_path.bulk import apply_changes, select_rows
from twitrank.posts.write_path.merge import clashes
from twitrank.posts.write_path.post_rows import PostStruct, read_post_versions, read_posts
from twitrank.posts.write_path.updates import note_rewritten, update_posts
from twitrank.text.tokens import query_terms, token_string, tokenize

# A stream tells of every deletion on its platform, and nearly all are of posts that nobody here will ever store.
STREAM_NOTICES_KEPT = 500_000
BLANK: dict[str, Any] = dict.fromkeys(("text", "link", "author_location", *ATTACHMENTS), "")
_MAY_BE_THE_ORIGINALS: dict[str, Any] = dict.fromkeys(("link", "pictures", *CARD), "")
_NOTHING_QUOTED: dict[str, Any] = dict.fromkeys(QUOTED, "")

_TOKENS_TO_FIND_QUOTES = 6
_MOST_QUOTES = 1_000_000


@transaction.atomic
def follow_deletions(notices: Collection[Deletion], *, for_good: bool = True) -> int:
    """Takes a few hundred notices, and returns how many posts were erased.

    Unless they are kept `for_good`, those that meet no post make way for later ones.
    """
    StoreState.lock()
    notices = [notice for notice in notices if notice.id]
    _add_tombstones({_tombstone_id(notice.platform, notice.id) for notice in notices}, for_good)
    ids = {spelling for each in notices for spelling in (each.id, canonical_id(each.platform, each.id))}
    return erase_deleted_among(read_posts("source_id", ids) + read_posts("id", _pointing_to(ids)))


def erase_deleted_among(posts: Sequence[PostStruct]) -> int:
    """Under `StoreState.lock()`, for records just written, each with its post's key. Returns how many lost words."""
    if not (posts and Tombstone.objects.exists()):
        return 0
    erased, cuts = _empty_quotes(posts), _remaining_texts(posts)
    pending = {post.id for post, text in zip(posts, cuts, strict=True) if text is not None}
    while pending:
        keys = [pending.pop() for _ in range(min(len(pending), KEYS_A_QUERY))]
        stored = [post for post in read_posts("id", keys) if not post.deleted]
        # The deleted posts themselves go first: their words show which part of a repost is theirs.
        tombstones = _tombstones({_tombstone_id(post.platform, post.source_id) for post in stored})
        gone = [post for post in stored if _tombstone_id(post.platform, post.source_id) in tombstones]
        if not gone:
            erased += _empty_quotes(stored)
            stored = read_posts("id", [post.id for post in stored])
            texts = list(zip(stored, _remaining_texts(stored), strict=True))
            erased += _cut_quotes([(post, text) for post, text in texts if text])
            _cut_versions([post.id for post, text in texts if text != ""])
            gone = [post for post, text in texts if text == ""]
        if gone:
            pending.update({post.id for post in stored}, _erase(gone))
            erased += len(gone)
    return erased


def erase_all_deleted(progress: Progress) -> int:
    """Holds every post against the tombstones, as is needed when they did not come in together."""
    erased, last = 0, -1
    in_order = Post.objects.order_by("pk").values_list("pk", flat=True)
    while Tombstone.objects.exists() and (keys := list(in_order.filter(pk__gt=last)[:KEYS_A_QUERY])):
        with transaction.atomic():
            StoreState.lock()
            erased += erase_deleted_among(read_posts("id", keys))
        last = keys[-1]
        progress.report(0, None, gettext("Looking for deleted posts"))
    return erased


def _tombstone_id(platform: str, post_id: str) -> int:
    return quotes.digest(platform, canonical_id(platform, post_id))


def _add_tombstones(ids: Collection[int], for_good: bool) -> None:
    if for_good:
        new = [Tombstone(pk=pk) for pk in ids]
        Tombstone.objects.bulk_create(new, update_conflicts=True, unique_fields=["id"], update_fields=["turn"])
        return
    passing = Tombstone.objects.filter(turn__isnull=False)
    last = passing.aggregate(last=Max("turn"))["last"] or 0
    new = [Tombstone(pk=pk, turn=turn) for turn, pk in enumerate(ids, last + 1)]
    Tombstone.objects.bulk_create(new, ignore_conflicts=True)
    passing.filter(turn__lte=last + len(new) - STREAM_NOTICES_KEPT).delete()


def _tombstones(ids: Collection[int]) -> dict[int, int | None]:
    """The opening of each that exists."""
    return dict(select_rows(Tombstone, ("id", "opening"), "id", ids))


def _remaining_texts(posts: Sequence[PostStruct]) -> list[str | None]:
    """What may stay of each one's text, or None if it has no deleted word."""
    own = [_tombstone_id(post.platform, post.source_id) for post in posts]
    originals = [_tombstone_id(post.platform, post.repost_of) if post.repost_of else 0 for post in posts]
    quoted = [list(quotes.quotes_in(post.platform, post.text)) for post in posts]
    openings = _tombstones({*own, *originals})
    digests = {quote for found in quoted for quote, _ in found}
    deleted_quotes = {quote for (quote,) in select_rows(Tombstone, ("quote",), "quote", digests)}

    texts: list[str | None] = []
    for post, itself, original, found in zip(posts, own, originals, quoted, strict=True):
        starts = [start for quote, start in found if quote in deleted_quotes]
        if original in openings:
            start = quotes.start_of_original(post.platform, post.text, openings[original])
            if start is not None:
                starts.append(start)
        elif original and starts and not quotes.cut_at(post.text, starts[0]):
            starts.pop(0)  # a plain repost of a post that its author wrote again
        if itself in openings:
            texts.append("")
        elif starts:
            kept = quotes.cut_at(post.text, min(starts))
            texts.append(None if kept and kept == post.text else kept)
        else:
            texts.append(None)
    return texts


def _empty_quotes(posts: Sequence[PostStruct]) -> int:
    """A post that quotes a deleted one keeps only its id. Returns how many posts lost more."""
    quoting = {post.id: _tombstone_id(post.platform, post.quote_of) for post in posts if post.quote_of}
    deleted = _tombstones(set(quoting.values()))
    if not (keys := [key for key, quoted in quoting.items() if quoted in deleted]):
        return 0

    def has_deleted_quote(post: PostStruct) -> bool:
        return _tombstone_id(post.platform, post.quote_of) in deleted and any(getattr(post, name) for name in QUOTED)

    versions = {pk: _NOTHING_QUOTED for pk, version in read_post_versions(keys).items() if has_deleted_quote(version)}
    apply_changes(PostVersion, versions)
    stored = list(filter(has_deleted_quote, read_posts("id", keys)))
    update_posts((post, structs.replace(post, **_NOTHING_QUOTED)) for post in stored)
    note_rewritten([post.id for post in stored])  # so that pages that show them are made anew
    if stored or versions:
        schedule_scrub()
    return len(stored)


def _cut_quotes(texts: Sequence[tuple[PostStruct, str]]) -> int:
    """A post with words of its own keeps them."""
    if texts:
        schedule_scrub()
    return update_posts(
        (post, structs.replace(post, text=text, tokens=token_string(text), **_MAY_BE_THE_ORIGINALS))
        for post, text in texts
    )


def _cut_versions(keys: Collection[int]) -> None:
    versions = read_post_versions(keys)
    texts = zip(versions, _remaining_texts(list(versions.values())), strict=True)
    if changes := {pk: {"text": text, **_MAY_BE_THE_ORIGINALS} for pk, text in texts if text is not None}:
        apply_changes(PostVersion, changes)
        schedule_scrub()


def _erase(posts: Sequence[PostStruct]) -> set[int]:
    """The rows stay, for their grades. Returns the keys of posts that may repeat their words."""
    handles = dict(Account.objects.filter(pk__in={post.account for post in posts}).values_list("pk", "handle"))
    tombstones, suspects = (
        [],
        _pointing_to({spelling for post in posts for spelling in (post.source_id, post.spelling)}),
    )
    for post in posts:
        handle = handles.get(post.account or 0, "")
        opening, quote = quotes.opening_digest(post.text), quotes.quote_digest(post.platform, handle, post.text)
        tombstones.append(Tombstone(_tombstone_id(post.platform, post.source_id), opening, quote))
        if quote:
            terms = query_terms(handle) + tokenize(post.text)[:_TOKENS_TO_FIND_QUOTES]
            suspects.update(index.find(terms, scope=index.Scope(platform=post.platform), limit=_MOST_QUOTES))
    seen = [tombstone for tombstone in tombstones if tombstone.opening]
    Tombstone.objects.bulk_create(seen, update_conflicts=True, unique_fields=["id"], update_fields=["opening", "quote"])
    _add_tombstones([tombstone.pk for tombstone in tombstones], for_good=True)

    by_key = {post.id: post for post in posts}
    # Without their texts a replay could not tell which versions were other posts, so those are set aside here.
    versions = read_post_versions(by_key).items()
    apply_changes(PostVersion, {pk: BLANK | {"deleted": clashes(by_key[each.id], each)} for pk, each in versions})
    unindex(list(by_key))
    Post.objects.filter(pk__in=by_key).update(**BLANK, tokens="", deleted=True)
    schedule_scrub()
    return suspects


def _pointing_to(ids: Iterable[str]) -> set[int]:
    """The keys of their reposts and quotes."""
    posts = Post.objects.filter(deleted=False).values_list("pk", flat=True)
    return {
        key
        for some in chunks(ids, KEYS_A_QUERY)
        for key in (*posts.filter(IS_REPOST, repost_of__in=some), *posts.filter(IS_QUOTE, quote_of__in=some))
    }
