"""Every post as CSV in the product's own columns. Importing the file gives the same posts again."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any, TextIO

from django.db.models import QuerySet

from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.files.spreadsheet import write_csv
from twitrank.platforms.records import ATTACHMENTS
from twitrank.posts.formats.column_names import OWN_COLUMNS
from twitrank.posts.models import Post, StoreState

HEADER = (*(column for column in OWN_COLUMNS if column not in ATTACHMENTS), "deleted", *ATTACHMENTS)

_PAGE = 2000
_FIELDS = {
    "id": "source_id",
    "author": "account__handle",
    "author_id": "account__source_id",
    **{f"author_{name}": f"account__{name}" for name in ("name", "description", "verified", "verification")},
}
_SELECTED = [_FIELDS.get(column, column) for column in HEADER]
_KEPT_OF_DELETED = ("source_id", "platform", "created_at", "deleted")
_cells_of = itemgetter(*_SELECTED)


def write_posts(out: TextIO, progress: Progress, posts: QuerySet[Post] | None = None, plain: bool = False) -> None:
    count = write_csv(out, HEADER, post_rows(progress, posts), plain=plain)
    progress.log(gettext("Wrote {count:,} posts.", count=count))


def post_rows(progress: Progress, posts: QuerySet[Post] | None = None) -> Iterator[list[Any]]:
    """Oldest first, a page at a time. Of a deleted post only the id and time are given, which its grades need."""
    total = StoreState.current().posts if posts is None else None
    in_order = (Post.objects.all() if posts is None else posts).order_by("pk")
    rows = in_order.values("pk", "spelling", "dated", *_SELECTED)
    done, last = 0, -1
    while page := list(rows.filter(pk__gt=last)[:_PAGE]):
        yield from map(_row, page)
        done, last = done + len(page), page[-1]["pk"]
        progress.report(done, total, gettext("Writing posts"))


def _row(post: dict[str, Any]) -> list[Any]:
    post["source_id"] = post["spelling"] or post["source_id"]
    if not post["dated"]:
        post["created_at"] = None
    if post["deleted"]:
        return [post[field] if field in _KEPT_OF_DELETED else None for field in _SELECTED]
    post["deleted"] = None
    return list(_cells_of(post))
