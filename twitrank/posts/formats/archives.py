"""Which files of a folder are read, and zip and tar archives as folders."""

import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from twitrank.posts.formats import limits, x_archive
from twitrank.posts.formats.grids import is_workbook
from twitrank.posts.formats.problems import UnreadableFile

_DATA_FILE = re.compile(r"\.(?:csv|tsv|tab|txt|json|jsonl|ndjson|xlsx)$|\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_TAR = re.compile(r"\.(?:tar(?:\.\w+)?|tgz)$", re.IGNORECASE)
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')

Member = tuple[str, int, Callable[[], IO[bytes] | None]]


def is_archive(path: Path) -> bool:
    if not path.is_file() or is_workbook(path):
        return False
    return path.suffix.lower() == ".zip" or bool(_TAR.search(path.name)) or zipfile.is_zipfile(path)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def _is_data(name: str) -> bool:
    return bool(_DATA_FILE.search(name) or x_archive.POSTS_FILE.fullmatch(name))


def data_files(folder: Path) -> list[Path]:
    """The files that may hold posts, in a fixed order."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        if Path(parent, "data", "account.js").is_file():  # the rest of an X archive is its viewer
            folders[:], names = ["data"], []
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        wanted = (name for name in names if _is_data(name) or name.lower().endswith((".zip", ".tar", ".tgz")))
        found += (path for name in sorted(wanted) if not _is_hidden(name) and (path := Path(parent, name)).is_file())
        if len(found) > limits.MAX_FILES:
            raise UnreadableFile(folder.name, f"it holds more than {limits.MAX_FILES:,} files")
    return found


def safe_relative_path(name: str) -> Path:
    """A name from an archive or a browser as a path that cannot leave its folder."""
    parts = (_UNSAFE_IN_NAMES.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", name))
    return Path(*(part.encode()[-200:].decode(errors="ignore") for part in parts if part))


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A temporary folder with an archive's data files. Media, and archives inside it, are left out."""
    with TemporaryDirectory(prefix="twitrank-") as temporary:
        folder = Path(temporary, "archive")
        folder.mkdir()
        try:
            _unpack(path, folder)
        except UnreadableFile:
            raise
        except Exception as error:  # zipfile, tarfile and each decompressor have errors of their own
            raise UnreadableFile(path.name, f"the archive cannot be unpacked ({error})") from error
        yield folder


def _unpack(path: Path, folder: Path) -> None:
    limit, size = limits.unpacked_limit(path.stat().st_size), 0
    for count, (name, member_size, open_member) in enumerate(_members(path)):
        relative = safe_relative_path(name)
        wanted = (_is_data(relative.name) and not _TAR.search(name)) or relative.name in x_archive.COMPANIONS
        # A zip's unwanted members cost nothing, while a tar's are unpacked on the way past.
        size += member_size if wanted or _TAR.search(path.name) else 0
        if size > limit:
            raise UnreadableFile(path.name, f"it unpacks to more than {limit // limits.MB:,} MB; unpack it first")
        if count > limits.MAX_FILES * 10:
            raise UnreadableFile(path.name, f"it holds more than {limits.MAX_FILES * 10:,} files")
        if wanted and not any(map(_is_hidden, relative.parts)) and (source := open_member()):
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            with source, (folder / relative).open("wb") as target:
                target.writelines(iter(partial(source.read, 1 << 20), b""))


def _members(path: Path) -> Iterator[Member]:
    archive: Any
    if _TAR.search(path.name):
        with tarfile.open(path) as archive:
            yield from ((each.name, each.size, partial(archive.extractfile, each)) for each in archive if each.isfile())
    else:
        with zipfile.ZipFile(path) as archive:
            files = (each for each in archive.infolist() if not each.is_dir())
            yield from ((each.filename, each.file_size, partial(archive.open, each)) for each in files)
