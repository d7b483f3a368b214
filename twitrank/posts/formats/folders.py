"""Which files of a folder or an archive may hold posts."""

import os
import re
from contextlib import AbstractContextManager
from pathlib import Path

from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.archives import is_data_name, is_hidden, unpack
from twitrank.files.problems import UnreadableFile
from twitrank.posts.formats.known_formats import archive_formats


def data_files(folder: Path) -> list[Path]:
    """The files that may hold posts, in a fixed order."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        for archive in archive_formats():
            if Path(parent, archive.marker).is_file():  # the rest of an archive is its viewer
                folders[:], names = [archive.marker.parent.name], []
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        wanted = (name for name in names if _may_hold_posts(name) or name.lower().endswith((".zip", ".tar", ".tgz")))
        paths = (Path(parent, name) for name in sorted(wanted) if not is_hidden(name))
        found += filter(Path.is_file, paths)
        if len(found) > limits.MAX_FILES:
            raise UnreadableFile(folder.name, gettext("it holds more than {limit:,} files", limit=limits.MAX_FILES))
    return found


def unpacked(path: Path) -> AbstractContextManager[Path]:
    """A temporary folder with an archive's data files. Media, and archives inside it, are left out."""
    companions = {name for archive in archive_formats() for name in archive.companions}
    return unpack(path, lambda name: _may_hold_posts(name) or name in companions)


def archive_file_pattern() -> str:
    """For the names of those files of the platforms' archives that are read. JavaScript can use it too."""
    patterns = [archive.posts_file.pattern for archive in archive_formats()]
    patterns += [re.escape(name) for archive in archive_formats() for name in archive.companions]
    return "|".join(patterns)


def _may_hold_posts(name: str) -> bool:
    return is_data_name(name) or any(archive.posts_file.fullmatch(name) for archive in archive_formats())
