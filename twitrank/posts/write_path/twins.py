"""Finds the stored post that a record is, where two tools give it different identities."""

import re
from collections.abc import Iterator, Sequence

from twitrank.platforms.registry import platform_for
from twitrank.posts.write_path.account_rows import AccountStruct
from twitrank.posts.write_path.post_rows import PostStruct, read_posts

Known = dict[tuple[str, str], PostStruct]

_LONG_NUMBER = re.compile(r"[1-9]\d{15,19}")


def share_platforms(incoming: Sequence[PostStruct], known: Known) -> Iterator[int]:
    """A long number is one post's id everywhere, so a post with no platform is its namesake on one.

    Yields the place of each row that it changes. A stored post is listed under the platform that it is about to get.
    """
    unplaced = {post.source_id for post in (*known.values(), *incoming) if not post.platform}
    if not (unplaced := set(filter(_LONG_NUMBER.fullmatch, unplaced))):
        return
    everyone = (*incoming, *known.values())
    platforms = {post.source_id: post.platform for post in everyone if post.platform and post.source_id in unplaced}
    for source_id, platform in platforms.items():
        if ("", source_id) in known and (platform, source_id) not in known:
            known[platform, source_id] = known.pop(("", source_id))
    for place, row in enumerate(incoming):
        if not row.platform and row.source_id in platforms and row.identity not in known:
            row.platform = platforms[row.source_id]
            yield place


def adopt_other_ids(
    incoming: Sequence[PostStruct], accounts: Sequence[AccountStruct | None], known: Known
) -> Iterator[int]:
    """Where an id names the author by handle or by the account's id, a row takes whichever form is stored."""
    others = {}
    for place, (row, account) in enumerate(zip(incoming, accounts, strict=True)):
        other_id = platform_for(row.platform).other_id
        if other_id and account and row.identity not in known:
            others[place] = other_id(row.source_id, account.handle_key, account.source_id)
    stored = {post.identity: post for post in read_posts("source_id", set(others.values()) - {""})} if others else {}
    for place, source_id in others.items():
        if post := stored.get((incoming[place].platform, source_id)):
            known[post.identity], incoming[place].source_id = post, source_id
            yield place
