"""Posts from a file, a folder or an archive."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.archives import is_archive
from twitrank.files.problems import BadRow, OtherContent, UnreadableFile
from twitrank.files.reading import Reading
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats.authors import Profiles, may_list_profiles
from twitrank.posts.formats.folders import data_files, unpacked
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.posts_file import Item, PostsFile

OnProgress = Callable[[int, int], None]  # is told the bytes read, and the bytes in all


def read_posts(
    path: Path | str,
    options: ReadOptions | None = None,
    on_progress: OnProgress | None = None,
    files: Sequence[Path] | None = None,
    reading: Reading | None = None,
) -> Iterator[Item]:
    """Every record, and a BadRow for each row that was left out.

    A file that cannot be read raises UserError. In a folder it becomes a BadRow with no line, and the others are read.
    `files` chooses among those of a folder. `reading` is told how each was read, and which fields were lost.
    """
    path = Path(path)
    if not path.exists():
        raise UserError(gettext("There is no file or folder {path}.", path=path))
    reader = _Reader(options or ReadOptions(), reading or Reading())
    yield from reader.read(path, "", on_progress or (lambda done, total: None), files)


class _Reader:
    def __init__(self, options: ReadOptions, reading: Reading) -> None:
        self.options, self.reading = options, reading

    def read(self, path: Path, name: str, report: OnProgress, files: Sequence[Path] | None = None) -> Iterator[Item]:
        """`name` is the path within what is being imported, or "" for the whole."""
        if path.is_dir():
            yield from self._read_folder(path, name, files or _files_in(path, path.resolve().name), report)
        elif is_archive(path):
            with unpacked(path) as folder:
                yield from self._read_folder(folder, name, _files_in(folder, path.name), report)
        else:
            size, name = path.stat().st_size, name or path.name
            for item in PostsFile(path, self.options, lambda done: report(done, size), self.reading, name):
                if type(item) is BadRow:
                    item.file = name
                yield item

    def _read_folder(self, folder: Path, name: str, files: Sequence[Path], report: OnProgress) -> Iterator[Item]:
        sizes = {file: file.stat().st_size for file in files}
        total, before, profiles = sum(sizes.values()), 0, Profiles()
        for file in filter(may_list_profiles, files):
            profiles.learn(PostsFile(file, ReadOptions(platform=self.options.platform)))
        for file, size in sizes.items():
            relative = Path(name, file.relative_to(folder)).as_posix()

            def on_progress(done: int, of: int, before: int = before, size: int = size) -> None:
                report(before + done * size // max(of, 1), total)

            try:
                for item in self.read(file, relative, on_progress):
                    if type(item) is PostRecord:
                        profiles.join(item)
                    yield item
            except UnreadableFile as error:
                yield BadRow(0, error.cause, relative)
            before += size


def _files_in(folder: Path, name: str) -> list[Path]:
    if not (files := data_files(folder)):
        raise OtherContent(name, gettext("it holds no CSV, TSV, JSON, xlsx or Parquet file"))
    return files
