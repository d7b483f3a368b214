"""Opens a file as text: plain or compressed, in UTF-8, UTF-16, GB18030, Big5 or Windows-1252."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files import limits
from twitrank.files.problems import OtherContent, UnreadableFile

HEAD_SIZE = 1 << 18
# Stands where bytes were not text, so that a reader can report that one row. No decoded text holds it.
UNDECODABLE = "\udcff"
UNDECODABLE_CAUSE = gettext_lazy("it has bytes that do not fit the rest of the file's encoding; save the file as UTF-8")

# Those that English and Chinese are saved in. Each further one is another that a short file could pass for.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"]

codecs.register_error("twitrank.undecodable", lambda error: (UNDECODABLE, error.end))

OnRead = Callable[[int], None]  # is told how many bytes of the file on disk have been read


class _Unpacked(io.RawIOBase):
    """A file's bytes, decompressed, up to the limit on unpacked size."""

    def __init__(self, path: Path, packed: BinaryIO, on_read: OnRead | None) -> None:
        self._name, self._packed, self._on_read = path.name, packed, on_read
        self._stream: Any = xopen(packed, "rb", threads=0)
        self._limit = limits.unpacked_limit(path.stat().st_size)
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read1(len(buffer))
        except Exception as error:  # each decompressor has errors of its own
            raise UnreadableFile(self._name, gettext("it is damaged or cut off ({error})", error=error)) from error
        self._count += len(data)
        if self._count > self._limit:
            raise UnreadableFile(
                self._name,
                gettext("it unpacks to more than {limit:,} MB; unpack it first", limit=self._limit // limits.MB),
            )
        if self._on_read:
            self._on_read(self._packed.tell())
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(path: Path, on_read: OnRead | None = None) -> Iterator[io.BufferedReader]:
    if path.exists() and not path.is_file():  # a file is read more than once, which a pipe would not survive
        raise UnreadableFile(path.name, gettext("it is not an ordinary file; save what comes from a pipe first"))
    try:
        packed = path.open("rb")
    except OSError as error:
        raise UnreadableFile(path.name, gettext("it cannot be opened ({strerror})", strerror=error.strerror)) from error
    with packed:
        yield io.BufferedReader(_Unpacked(path, packed, on_read), HEAD_SIZE)


@contextmanager
def open_text(path: Path | str, on_read: OnRead | None = None) -> Iterator[TextIO]:
    """Line ends are left as they are, as the csv module wants. Raises UnreadableFile, also while reading."""
    import chardet  # most processes never read a file

    path = Path(path)
    with open_bytes(path) as stream:
        sample = stream.read(HEAD_SIZE)
    # Offered Windows-1252, chardet takes it for UTF-8 that has one damaged byte, or that starts as plain ASCII.
    has_only_legacy_accents = not sample.isascii() and sample.decode(errors="ignore").isascii()
    offered = [*_ENCODINGS, "cp1252"] if has_only_legacy_accents else _ENCODINGS
    encoding = chardet.detect(sample, include_encodings=offered, no_match_encoding="utf-8")["encoding"]
    if encoding is None:
        raise OtherContent(
            path.name,
            gettext(
                "it is not a text file, or is UTF-16 that is damaged or without a byte-order mark; save it as UTF-8"
            ),
        )
    with open_bytes(path, on_read) as stream:
        yield io.TextIOWrapper(stream, encoding, errors="twitrank.undecodable", newline="")


def read_head(path: Path) -> str:
    """Enough of the start of a file to tell what it holds."""
    with open_text(path) as text:
        return text.read(HEAD_SIZE // 4).replace("\0", "")


def lines_of(text: TextIO, name: str) -> Iterator[str]:
    """The lines, with their ends and without NULs, refusing one past the limit before it fills memory."""
    while line := text.readline(limits.MAX_LINE):
        if len(line) == limits.MAX_LINE:
            raise UnreadableFile(
                name, gettext("it has a line of more than {limit:,} characters", limit=limits.MAX_LINE)
            )
        yield line.replace("\0", "") if "\0" in line else line
