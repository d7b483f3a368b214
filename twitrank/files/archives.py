"""Zip and tar archives as folders, and what a file's name says about it."""

import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.grids import is_workbook
from twitrank.files.problems import UnreadableFile

_DATA_FILE = re.compile(r"\.(?:csv|tsv|tab|txt|json|jsonl|ndjson|xlsx|parquet)$|\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_TAR = re.compile(r"\.(?:tar(?:\.\w+)?|tgz)$", re.IGNORECASE)
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')

Member = tuple[str, int, Callable[[], IO[bytes] | None]]


def is_archive(path: Path) -> bool:
    if not path.is_file() or is_workbook(path):
        return False
    return path.suffix.lower() == ".zip" or bool(_TAR.search(path.name)) or zipfile.is_zipfile(path)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def is_data_name(name: str) -> bool:
    return _DATA_FILE.search(name) is not None


def safe_relative_path(name: str) -> Path:
    """A name from an archive or a browser as a path that cannot leave its folder."""
    parts = (_UNSAFE_IN_NAMES.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", name))
    return Path(*(part.encode()[-200:].decode(errors="ignore") for part in parts if part))


@contextmanager
def unpack(path: Path, is_wanted: Callable[[str], bool]) -> Iterator[Path]:
    """A temporary folder with those of an archive's files whose names are wanted. Tar archives inside it never are."""
    with TemporaryDirectory(prefix="twitrank-") as temporary:
        folder = Path(temporary, "archive")
        folder.mkdir()
        try:
            _extract(path, folder, is_wanted)
        except UnreadableFile:
            raise
        except Exception as error:  # zipfile, tarfile and each decompressor have errors of their own
            raise UnreadableFile(path.name, gettext("the archive cannot be unpacked ({error})", error=error)) from error
        yield folder


def _extract(path: Path, folder: Path, is_wanted: Callable[[str], bool]) -> None:
    limit, size = limits.unpacked_limit(path.stat().st_size), 0
    for count, (name, member_size, open_member) in enumerate(_members(path)):
        relative = safe_relative_path(name)
        wanted = is_wanted(relative.name) and not _TAR.search(name)
        # A zip's unwanted members cost nothing, while a tar's are unpacked on the way past.
        size += member_size if wanted or _TAR.search(path.name) else 0
        if size > limit:
            raise UnreadableFile(
                path.name, gettext("it unpacks to more than {limit:,} MB; unpack it first", limit=limit // limits.MB)
            )
        if count > limits.MAX_FILES * 10:
            raise UnreadableFile(path.name, gettext("it holds more than {limit:,} files", limit=limits.MAX_FILES * 10))
        if wanted and not any(map(is_hidden, relative.parts)) and (source := open_member()):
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
