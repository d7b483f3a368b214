"""Posts from a file, a folder or an archive."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from twitrank.core.errors import UserError
from twitrank.files.archives import is_archive
from twitrank.files.problems import BadRow, OtherContent, UnreadableFile
from twitrank.posts.formats.folders import data_files, unpacked
from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.posts_file import Item, PostsFile

OnProgress = Callable[[int, int], None]  # is told the bytes read, and the bytes in all


def read_posts(
    path: Path | str,
    options: ReadOptions | None = None,
    on_progress: OnProgress | None = None,
    files: Sequence[Path] | None = None,
) -> Iterator[Item]:
    """Every record, and a BadRow for each row that was left out.

    A file that cannot be read raises UserError. In a folder it becomes a BadRow with no line, and the others are read.
    `files` chooses among those of a folder.
    """
    path, options = Path(path), options or ReadOptions()
    report = on_progress or (lambda done, total: None)
    if not path.exists():
        raise UserError(f"There is no file or folder {path}.")
    if path.is_dir():
        yield from _read_folder(path, files or _files_in(path, path.resolve().name), options, report)
    elif is_archive(path):
        with unpacked(path) as folder:
            yield from _read_folder(folder, _files_in(folder, path.name), options, report)
    else:
        size = path.stat().st_size
        for item in PostsFile(path, options, lambda done: report(done, size)):
            if type(item) is BadRow:
                item.file = path.name
            yield item


def _files_in(folder: Path, name: str) -> list[Path]:
    if not (files := data_files(folder)):
        raise OtherContent(name, "it holds no CSV, TSV, JSON or xlsx file")
    return files


def _read_folder(folder: Path, files: Sequence[Path], options: ReadOptions, report: OnProgress) -> Iterator[Item]:
    sizes = {file: file.stat().st_size for file in files}
    total, before = sum(sizes.values()), 0
    for file, size in sizes.items():
        relative = file.relative_to(folder).as_posix()

        def on_progress(done: int, of: int, before: int = before, size: int = size) -> None:
            report(before + done * size // max(of, 1), total)

        try:
            for item in read_posts(file, options, on_progress):
                if type(item) is BadRow:
                    item.file = relative if item.file == file.name else f"{relative}/{item.file}"
                yield item
        except UnreadableFile as error:
            yield BadRow(0, error.cause, relative)
        before += size
