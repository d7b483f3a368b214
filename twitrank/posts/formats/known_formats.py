"""The formats of all platforms, which are loaded when the first file is read."""

from functools import cache

from twitrank.platforms.formats import ArchiveFormat, Formats, JsonShape
from twitrank.platforms.registry import all_platforms

_NO_FORMATS = Formats()


@cache
def known_formats() -> dict[str, Formats]:
    return {platform.name: platform.formats() for platform in all_platforms() if platform.formats}


def formats_for(platform: str) -> Formats:
    return known_formats().get(platform, _NO_FORMATS)


@cache
def json_shapes() -> list[JsonShape]:
    return [shape for formats in known_formats().values() for shape in formats.shapes]


@cache
def archive_formats() -> list[ArchiveFormat]:
    return [formats.archive for formats in known_formats().values() if formats.archive]
