"""What a reader understood of its files, for the import's report."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from twitrank.core.plurals import counted
from twitrank.core.translation import gettext, ngettext
from twitrank.text.unicode import clean_text

_MOST_TABLES = 20
_MOST_NAMES = 200
_NAMES_SHOWN = 40
_MOST_CAUSES = 50
_LINES_NAMED = 5
_VALUE = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|\d+""")


class FileLayout(Struct):
    """How one file was read, and any others like it."""

    file: str
    format: str
    used: list[tuple[str, str]] = []  # each column and what it became; a platform's own JSON has no columns
    unused: list[str] = []
    files: int = 1

    @property
    def heading(self) -> str:
        others = gettext(" and {files}", files=counted(self.files - 1, "more file")) if self.files > 1 else ""
        return gettext("{file}{others}: read as {format}.", file=self.file, others=others, format=gettext(self.format))

    @property
    def unused_names(self) -> str:
        more = (
            gettext(" and {count} more", count=len(self.unused) - _NAMES_SHOWN)
            if len(self.unused) > _NAMES_SHOWN
            else ""
        )
        return ", ".join(self.unused[:_NAMES_SHOWN]) + more

    def lines(self) -> list[str]:
        used = ", ".join(name if name == meaning else f"{name} → {meaning}" for name, meaning in self.used)
        parts = {gettext("Used"): used, gettext("Not used"): self.unused_names}
        return [self.heading, *(f"{label}: {names}." for label, names in parts.items() if names)]


class Cause(Struct):
    """One reason why rows, or fields of them, were left out. `message` is that of the first such row."""

    message: str
    file: str
    lines: list[int] = []  # the first few, in that file
    count: int = 0

    @property
    def place(self) -> str:
        if not self.lines:
            return self.file + (
                gettext(" and {files}", files=counted(self.count - 1, "more file")) if self.count > 1 else ""
            )
        more = (
            gettext(" and {count:,} more", count=self.count - len(self.lines)) if self.count > len(self.lines) else ""
        )
        lines = (
            ngettext("line {numbers}", "lines {numbers}", len(self.lines), numbers=", ".join(map(str, self.lines)))
            + more
        )
        return f"{self.file}, {lines}" if self.file else lines

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class Reading(Struct):
    layouts: list[FileLayout] = []
    left_out: dict[str, Cause] = {}  # whole rows and files, by the message without its values
    lost: dict[str, Cause] = {}  # fields of rows that were kept
    lacking: dict[str, int] = {}  # how many posts have no "id", "time" or "platform"
    warnings: list[str] = []

    def add_layout(self, file: str, format: str, used: Mapping[str, str], names: Iterable[str] = ()) -> None:
        """`names` are all the file's columns."""
        unused = [_one_line(name) for name in names if name and name not in used][:_MOST_NAMES]
        layout = FileLayout(clean_text(file), format, [(_one_line(name), used[name]) for name in used], unused)
        same = (each for each in self.layouts if (each.format, each.used) == (format, layout.used))
        if known := next(same, None):
            known.files += 1
            known.unused = list(dict.fromkeys(known.unused + unused))[:_MOST_NAMES]
        elif len(self.layouts) < _MOST_TABLES:
            self.layouts.append(layout)

    def leave_out(self, file: str, line: int, message: str) -> None:
        _count(self.left_out, file, line, message)

    def lose(self, file: str, line: int, message: str) -> None:
        _count(self.lost, file, line, gettext("{message}; the post is kept without it", message=message))

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings and len(self.warnings) < _MOST_CAUSES:
            self.warnings.append(clean_text(sentence))

    @property
    def causes(self) -> list[Cause]:
        return sorted([*self.left_out.values(), *self.lost.values()], key=lambda cause: -cause.count)

    @property
    def lost_count(self) -> int:
        return sum(cause.count for cause in self.lost.values())

    @property
    def gaps(self) -> str:
        if not any(self.lacking.values()):
            return gettext("Every post has an id, a time and a platform.") if self.lacking else ""
        ids, times, platforms = (self.lacking[what] for what in ("id", "time", "platform"))
        remedy = gettext(" If you know the platform, name it (--platform).") if platforms else ""
        return gettext(
            "Posts without an id: {ids:,}; without a time: {times:,}; without a platform: {platforms:,}.{remedy}",
            ids=ids,
            times=times,
            platforms=platforms,
            remedy=remedy,
        )


def _one_line(name: str) -> str:
    return "".join(each if each.isprintable() else " " for each in name[:100])


def _count(causes: dict[str, Cause], file: str, line: int, message: str) -> None:
    kind, file = _VALUE.sub("…", clean_text(message)), clean_text(file)
    if kind not in causes and len(causes) >= _MOST_CAUSES:
        kind = message = gettext("other causes")
    cause = causes.setdefault(kind, Cause(clean_text(message), file))
    cause.count += 1
    if line and file == cause.file and len(cause.lines) < _LINES_NAMED and line not in cause.lines:
        cause.lines.append(line)
