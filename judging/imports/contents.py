"""Sorts the files under a path into posts, judgments and collections."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from judging.exchange.recognition import COLLECTION_TABLES, collection_file, kind_of, recognise
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.archives import is_archive, is_data_name, is_hidden, unpack
from twitrank.posts.formats.folders import data_files, unpacked


class Contents:
    """The files under a path, by what they hold."""

    def __init__(self, path: Path) -> None:
        self.path = path
        files = data_files(path) if path.is_dir() else [path]
        folders = dict.fromkeys(file.parent for file in files) if path.is_dir() else {}
        self.collections = [folder for folder in folders if _is_collection(folder)]
        loose = [file for file in files if file.parent not in self.collections]
        judgments = [file for file in loose if _may_be_judgments(file, path) and recognise(file)]
        self.judgments = sorted(judgments, key=lambda file: kind_of(file) not in ("topics", "queries"))
        self.posts = [file for file in loose if file not in judgments]
        self.passed_over: list[Path] = []  # such as qrels on another scale, which are no part of a collection
        for folder in self.collections:
            tables = [collection_file(folder, stem) for stem in COLLECTION_TABLES]
            others = [file for file in files if file.parent == folder and file not in tables]
            named = collection_file(folder, "posts")
            posts = [named] if named else [file for file in others if not recognise(file)]
            self.posts += posts
            self.passed_over += (file for file in others if file not in posts)


def _may_be_judgments(file: Path, top: Path) -> bool:
    """Deeper in a folder there are too many files to look into each, but for those in BEIR's `qrels`."""
    return top in (file, file.parent) or file.parent.name == "qrels"


def _is_collection(folder: Path) -> bool:
    """A posts file that happens to be called queries.csv does not make one, unless there is a posts.csv beside it."""
    tables = list(filter(None, (collection_file(folder, stem) for stem in COLLECTION_TABLES)))
    return any(map(recognise, tables)) or bool(tables and collection_file(folder, "posts"))


@contextmanager
def contents_of(path: Path) -> Iterator[Contents]:
    if not path.exists():
        raise UserError(gettext("There is no file or folder {path}.", path=path))
    with unpacked(path) if is_archive(path) else nullcontext(path) as opened:
        contents = Contents(opened)
        if not (contents.posts or contents.judgments or contents.collections):
            raise UserError(gettext("{name} holds no CSV, TSV, JSON, xlsx or Parquet file.", name=path.name or path))
        yield contents


@contextmanager
def headline_files(path: Path) -> Iterator[list[Path]]:
    with unpack(path, _may_hold_headlines) if is_archive(path) else nullcontext(path) as opened:
        inside = (file for file in sorted(opened.rglob("*")) if file.is_file() and _may_hold_headlines(file.name))
        visible = [file for file in inside if not any(map(is_hidden, file.relative_to(opened).parts))]
        if opened.is_dir() and not visible:
            raise UserError(gettext("{name} holds no text file, table or saved feed.", name=path.name or path))
        yield visible or [opened]


def _may_hold_headlines(name: str) -> bool:
    return is_data_name(name) or name.lower().endswith((".xml", ".rss", ".rdf", ".atom"))
