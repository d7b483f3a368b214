"""A collection folder out: all that another site needs to hold the same queries, posts and judgments."""

import gzip
import tempfile
from pathlib import Path
from typing import TextIO

from django.db.models import Q, QuerySet

from judging.desk.exchange.exporting import write_earlier_judgments, write_judgments, write_queries
from judging.desk.grades import candidates_of
from twitrank.errors import UserError
from twitrank.posts.exporting import write_posts
from twitrank.posts.models import Post
from twitrank.progress import Progress


def write_collection(folder: Path, progress: Progress, *, publish: bool = False) -> None:
    """The folder appears only once it is whole. For publishing it has no posts and no history."""
    if not folder.parent.is_dir():
        raise UserError(f"There is no folder {folder.parent}.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} is in use. Name a new or empty folder for the collection.")
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".twitrank-") as scratch:
        draft = Path(scratch) / "collection"
        draft.mkdir()
        with _create(draft / "judgments.csv") as out:
            write_judgments(out, progress, publish=publish, whole=True)
        with _create(draft / "queries.csv") as out:
            write_queries(out, progress, publish=publish)
        if not publish:
            with _create(draft / "earlier_judgments.csv") as out:
                write_earlier_judgments(out, progress)
            with gzip.open(draft / "posts.csv.gz", "wt", 3, "utf-8", newline="") as out:
                write_posts(out, progress, posts=_posts())
        if folder.exists():
            for file in list(draft.iterdir()):
                file.rename(folder / file.name)
        else:
            draft.rename(folder)


def _posts() -> QuerySet[Post]:
    """The candidates' posts, and the originals by which their reposts are known to be copies."""
    reposted = candidates_of().exclude(post__repost_of="").values("post__repost_of")
    return Post.objects.filter(Q(pk__in=candidates_of().values("post")) | Q(source_id__in=reposted))


def _create(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="")
