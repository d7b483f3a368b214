from twitrank.core.translation import gettext_lazy
from twitrank.platforms.formats import Formats, JsonShape
from twitrank.platforms.mastodon import addresses, archive, parser
from twitrank.platforms.records import PostRecord


def _complete(post: PostRecord) -> None:
    """A table has the handle and account number that one server uses. The post's URI names the author for all."""
    if "@" not in post.author and (address := addresses.read_address(post.id)):
        post.author = address[1] or post.author
    if "@" in post.author:
        post.author_id = post.author.lower()


FORMATS = Formats(
    shapes=(
        JsonShape("Mastodon", parser.recognises, parser.records),
        JsonShape(gettext_lazy("Mastodon archive"), archive.recognises, archive.records),
    ),
    words={"post": "toot", "posts": "toots"},
    read_address=addresses.read_address,
    complete=_complete,
)
