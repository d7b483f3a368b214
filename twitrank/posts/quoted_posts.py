"""Some sources give only the id of a quoted post. If that post is stored too, it can be shown all the same."""

from collections.abc import Iterable

from twitrank.posts.models import Post


def attach_quoted_posts(posts: Iterable[Post]) -> None:
    """Sets `quoted_post` where it is needed and known. It takes one query, or none."""
    bare = [
        post for post in posts if post.quote_of and not (post.quoted_text or post.quoted_pictures or post.repost_of)
    ]
    if bare:
        stored = Post.objects.filter(source_id__in={post.quote_of for post in bare}, deleted=False)
        found = {(post.platform, post.source_id): post for post in stored.select_related("account")}
        for post in bare:
            post.quoted_post = found.get((post.platform, post.quote_of))
