"""A collection folder out: all that another site needs to hold the same queries, posts and judgments."""

import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from judging.desk.final_grades import candidates_of
from judging.exchange.exports import queries_of, write_earlier_judgments, write_judgments, write_queries
from judging.projects.models import Project
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.sql import chunks
from twitrank.core.translation import gettext
from twitrank.files.spreadsheet import write_csv
from twitrank.posts.csv_export import HEADER, post_rows
from twitrank.posts.models import Post

_POSTS_AT_ONCE = 900


def write_collection(
    folder: Path, progress: Progress, *, project: Project | None = None, publish: bool = False
) -> None:
    """The folder appears only once it is whole. For publishing it has no posts and no history."""
    if not folder.parent.is_dir():
        raise UserError(gettext("There is no folder {parent}.", parent=folder.parent))
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(gettext("{folder} is in use. Name a new or empty folder for the collection.", folder=folder))
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".twitrank-") as scratch:
        draft = Path(scratch) / "collection"
        draft.mkdir()
        with _create(draft / "judgments.csv") as out:
            write_judgments(out, progress, project=project, publish=publish, whole=True)
        with _create(draft / "queries.csv") as out:
            write_queries(out, progress, project=project, publish=publish)
        if not publish:
            with _create(draft / "earlier_judgments.csv") as out:
                write_earlier_judgments(out, progress, project=project)
            with gzip.open(draft / "posts.csv.gz", "wt", 3, "utf-8", newline="") as out:
                write_csv(out, HEADER, _post_rows(progress, project))
        if folder.exists():
            for file in list(draft.iterdir()):
                file.rename(folder / file.name)
        else:
            draft.rename(folder)


def _post_rows(progress: Progress, project: Project | None) -> Iterator[list[Any]]:
    """The candidates' posts, and the originals by which their reposts are known to be copies."""
    candidates = candidates_of(queries_of(project))
    originals = Post.objects.filter(source_id__in=candidates.exclude(post__repost_of="").values("post__repost_of"))
    keys = sorted({*candidates.values_list("post", flat=True), *originals.values_list("pk", flat=True)})
    for number, some in enumerate(chunks(keys, _POSTS_AT_ONCE)):
        progress.report(number * _POSTS_AT_ONCE, len(keys), gettext("Exporting posts"))
        yield from post_rows(Progress(), Post.objects.filter(pk__in=some))


def _create(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", newline="")
