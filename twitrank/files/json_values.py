"""Streams the objects of a JSON file: JSON Lines, arrays of any length, or documents one after another.

A broken object is reported with its line, and reading goes on from the next.
"""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any, TextIO

from twitrank.core.translation import gettext, gettext_lazy
from twitrank.files import limits
from twitrank.files.problems import BadRow, UnreadableFile, quoted
from twitrank.files.text_files import UNDECODABLE, UNDECODABLE_CAUSE

Json = dict[str, Any]
Item = tuple[int, Json] | BadRow

_CHUNK = 1 << 17
_LOOK_BEHIND = 16  # characters kept before a value, for its indentation
_LOOK_AHEAD = 64
_MAX_WRAPPER_KEYS = 100
_JSON_START = re.compile(r"\s*+(?:(?://|#|```).*+\s++)*+(?:window\.YTD\.[\w.]+\s*=)?[\[\s]*+(?:\{\s*[\"}]|\]\s*$)")
# Between objects: an array's punctuation, comment lines, a code fence, and the assignment that opens X's archive files.
_BETWEEN = re.compile(r"(?:[\s,;\[\]\ufeff]+|(?://|#|```)[^\r\n]*|window\.YTD\.[\w.]+\s*=)*+")
_SPACE = re.compile(r"[\s,:]*")
_LIST_OF_TEXTS = re.compile(r'\[\s*"')  # such as ActivityPub's @context
_LINE_END = re.compile(r"[\r\n]")
_TOO_DEEP = gettext_lazy("it is nested more than {limit} levels deep", limit=limits.MAX_NESTING)

_decode = json.JSONDecoder().raw_decode


class _TooLong(Exception):
    pass


def looks_like_json(head: str) -> bool:
    # The second test finds JSON Lines whose first line is broken, as in one part of a split file.
    return bool(_JSON_START.match(head)) or head.partition("\n")[2].startswith('{"')


def flatten(value: Json, prefix: str = "", depth: int = 0) -> Json:
    """Nested objects as dotted names, the way that tables spell them."""
    if depth > limits.MAX_NESTING:
        raise ValueError(_TOO_DEEP)
    flat: Json = {}
    for key, item in value.items():
        if type(item) is dict:
            flat.update(flatten(item, f"{prefix}{key}.", depth + 1))
        else:
            flat[prefix + key] = item
    return flat


def json_objects(text: TextIO, name: str) -> Iterator[Item]:
    """Each object with the line on which it starts."""
    return _Scanner(text, name).objects()


class _Scanner:
    def __init__(self, text: TextIO, name: str) -> None:
        self.text, self.name = text, name
        self.buffer, self.at, self.line = "", 0, 1
        self.line_end = "\n"

    def objects(self) -> Iterator[Item]:
        while self.skip(_BETWEEN):
            line = self.line
            try:
                yield from self.checked(line, *self.value())
            except _TooLong:
                yield from self.long_object()
            except (ValueError, RecursionError) as error:
                midline = _LINE_END.split(self.buffer[max(self.at - _LOOK_BEHIND, 0) : self.at])[-1].strip()
                yield BadRow(
                    line, self.cause_of(error) + (gettext("; the rest of that line was not read") if midline else "")
                )
                self.skip_broken()

    def checked(self, line: int, value: Any, source: str) -> Iterator[Item]:
        if UNDECODABLE in source:
            yield BadRow(line, UNDECODABLE_CAUSE)
        elif isinstance(value, dict):
            yield line, value
        else:
            yield BadRow(line, gettext("{source} is not a JSON object", source=quoted(source)))

    def long_object(self) -> Iterator[Item]:
        """One account's whole history, say: each item of its list comes wrapped in the keys that came before."""
        too_long = UnreadableFile(
            self.name,
            gettext("line {line} starts a value of over {limit:,} characters", line=self.line, limit=limits.MAX_LINE),
        )
        if self.buffer[self.at] != "{":
            raise too_long
        self.advance(self.at + 1)
        wrapper: Json = {}
        try:
            while self.skip(_SPACE) not in ("}", "") and len(wrapper) < _MAX_WRAPPER_KEYS:
                key = str(self.value()[0])
                if self.skip(_SPACE) == "[" and not _LIST_OF_TEXTS.match(self.buffer, self.at):
                    yield from self.items(wrapper, key)
                else:
                    wrapper[key] = self.value()[0]
        except _TooLong:
            raise too_long from None
        except (ValueError, RecursionError) as error:
            raise UnreadableFile(
                self.name, gettext("line {line}: {cause}", line=self.line, cause=self.cause_of(error))
            ) from None
        if self.skip(_SPACE) != "}":
            raise too_long
        self.advance(self.at + 1)

    def items(self, wrapper: Json, key: str) -> Generator[Item, None, None]:
        self.advance(self.at + 1)
        while self.skip(_SPACE) != "]":
            line = self.line
            value, source = self.value()
            if not isinstance(value, dict):
                raise _TooLong
            yield from self.checked(line, {**wrapper, key: [value]}, source)
        self.advance(self.at + 1)

    def value(self) -> tuple[Any, str]:
        """The value that starts here, and its source."""
        while True:
            try:
                value, end = _decode(self.buffer, self.at)
            except json.JSONDecodeError as error:
                # No string or number spans lines, so an error before a line's end is not for want of more text.
                if _LINE_END.search(self.buffer, error.pos) or not self.read_more():
                    raise
            else:
                if end < len(self.buffer) or not self.read_more():
                    source = self.buffer[self.at : end]
                    self.advance(end)
                    return value, source

    def cause_of(self, error: Exception) -> str:
        if isinstance(error, RecursionError):
            return _TOO_DEEP
        if not isinstance(error, json.JSONDecodeError):
            return gettext("it holds a number with thousands of digits")
        if error.msg.startswith("Unterminated") or error.pos >= len(self.buffer):
            return gettext("the JSON is cut off")
        return gettext("it is not valid JSON ({msg})", msg=error.msg.removesuffix(" at").lower())

    def skip_broken(self) -> None:
        """Go to the next line that starts a value no further in than the broken one did."""
        before = self.buffer[max(self.at - _LOOK_BEHIND, 0) : self.at]
        indent = len(before) - len(before.rstrip(" \t["))
        opening = re.compile(rf"[\r\n](?=[ \t]{{0,{indent}}}[^\s}}\],])")
        while not (found := opening.search(self.buffer, self.at)):
            self.advance(max(self.at, len(self.buffer) - 20))
            if not self.read_more():
                self.at = len(self.buffer)
                return
        self.advance(found.end())

    def skip(self, filler: re.Pattern[str]) -> str:
        """The next character after the filler, or "" at the end of the file."""
        try:
            while True:
                end = filler.match(self.buffer, self.at).end()  # type: ignore[union-attr]
                # The margin keeps a comment's opening from being split between two reads.
                if end + _LOOK_AHEAD < len(self.buffer) or not self.read_more():
                    self.advance(end)
                    return self.buffer[end : end + 1]
        except _TooLong:
            raise UnreadableFile(
                self.name, gettext("it has no data for {limit:,} characters", limit=limits.MAX_LINE)
            ) from None

    def advance(self, end: int) -> None:
        self.line += self.buffer.count(self.line_end, self.at, end)
        self.at = end

    def read_more(self) -> bool:
        held = len(self.buffer) - self.at
        if held >= limits.MAX_LINE:
            raise _TooLong
        chunk = self.text.read(min(max(_CHUNK, held), limits.MAX_LINE - held))
        if not chunk:
            return False
        if not self.buffer and "\r" in chunk and "\n" not in chunk:
            self.line_end = "\r"
        kept = min(self.at, _LOOK_BEHIND)
        self.buffer = self.buffer[self.at - kept :] + chunk.replace("\0", "")
        self.at = kept
        return True
