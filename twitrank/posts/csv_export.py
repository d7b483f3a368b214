"""Every post as CSV in the product's own columns. Importing the file gives the same posts again."""

from collections.abc import Iterator
from typing import Any, TextIO

from django.db.models import QuerySet

from twitrank.core.progress import Progress
from twitrank.files.spreadsheet import write_csv
from twitrank.posts.formats.layouts import OWN_COLUMNS
from twitrank.posts.models import Post, StoreState

HEADER = (*OWN_COLUMNS, "deleted")

_PAGE = 2000
_FIELDS = {
    "id": "source_id",
    "author": "account__handle",
    "author_id": "account__source_id",
    **{f"author_{name}": f"account__{name}" for name in ("name", "description", "verified", "verification")},
}
_TIME, _DELETED = HEADER.index("created_at"), HEADER.index("deleted")


def write_posts(out: TextIO, progress: Progress, posts: QuerySet[Post] | None = None, plain: bool = False) -> None:
    count = write_csv(out, HEADER, post_rows(progress, posts), plain=plain)
    progress.log(f"Wrote {count:,} posts.")


def post_rows(progress: Progress, posts: QuerySet[Post] | None = None) -> Iterator[list[Any]]:
    """Oldest first, a page at a time. Of a deleted post only the id and time are given, which its grades need."""
    total = StoreState.current().posts if posts is None else None
    fields = (_FIELDS.get(column, column) for column in HEADER)
    rows = (
        (Post.objects.all() if posts is None else posts).order_by("pk").values_list("pk", "spelling", "dated", *fields)
    )
    done, last = 0, -1
    while page := list(rows.filter(pk__gt=last)[:_PAGE]):
        for _, spelling, dated, *cells in page:
            cells[0] = spelling or cells[0]
            cells[_TIME] = cells[_TIME] if dated else None
            if cells[_DELETED]:
                cells[_TIME + 1 : _DELETED] = [None] * (_DELETED - _TIME - 1)
            else:
                cells[_DELETED] = None
            yield cells
        done, last = done + len(page), page[-1][0]
        progress.report(done, total, "Writing posts")
