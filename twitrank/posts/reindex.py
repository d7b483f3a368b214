"""Brings stored tokens up to date after the tokeniser has changed. Meanwhile search finds posts by their old ones."""

from django.db import transaction
from msgspec import structs

from twitrank.core.progress import Progress
from twitrank.core.sql import KEYS_A_QUERY
from twitrank.core.translation import gettext
from twitrank.posts.erasure import erase_deleted_among
from twitrank.posts.models import Post, StoreState
from twitrank.posts.write_path.post_rows import read_posts
from twitrank.posts.write_path.updates import update_posts
from twitrank.text.tokens import token_string


def reindex_all(progress: Progress) -> int:
    """Newest first, since those are searched most. Returns how many posts got other tokens."""
    state = progress.checkpoint
    newest_first = Post.objects.filter(deleted=False).order_by("-pk").values_list("pk", "text", "tokens")
    total = StoreState.current().posts
    while rows := list(newest_first.filter(pk__lte=state.get("next", 2**63 - 1))[:KEYS_A_QUERY]):
        outdated = [key for key, text, tokens in rows if token_string(text) != tokens]
        state.update(
            next=rows[-1][0] - 1, read=state.get("read", 0) + len(rows), changed=state.get("changed", 0) + len(outdated)
        )
        with transaction.atomic():
            _reindex(outdated)
            progress.save_checkpoint()
        progress.report(state["read"], max(total, state["read"]), gettext("Indexing the posts again"))
    return state.get("changed", 0)


def _reindex(keys: list[int]) -> None:
    StoreState.lock()
    posts = [post for post in read_posts("id", keys) if not post.deleted]
    update_posts((post, structs.replace(post, tokens=token_string(post.text))) for post in posts)
    # A deletion finds its quotations through the index, and so may have missed these.
    erase_deleted_among(posts)
