"""Draws a picture anew as JPEG, so that nothing of the host's file reaches a browser but its pixels."""

import io
from typing import NamedTuple

from PIL import Image, ImageOps

from twitrank.core.translation import gettext

MOST_PIXELS = 30_000_000  # to be decoded. A JPEG may have more, since it can be decoded at a fraction of its size.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
_MOST_SCANS = 500  # of a JPEG: each is a pass over all its pixels, and cameras write about ten
_LARGE_PIXELS = 2_000_000  # an area, so that a long strip of text stays legible
_LONGEST_SIDE = 16_000
_SMALL_SIDE = 560
_TALLEST_SMALL = 1.5  # times its width


class Renditions(NamedTuple):
    small: bytes
    large: bytes


class NotAPicture(Exception):
    """The file is damaged, too large, or of a kind that is not shown."""


def reencode(content: bytes) -> Renditions:
    try:
        large = _decode(content)
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError) as error:
        raise NotAPicture(str(error)) from error
    small = large.crop((0, 0, large.width, min(large.height, round(large.width * _TALLEST_SMALL))))
    small.thumbnail((_SMALL_SIDE, _SMALL_SIDE))
    return Renditions(_jpeg(small), _jpeg(large))


def _decode(content: bytes) -> Image.Image:
    """Upright, on white, and no larger than is kept. Of an animation, the first frame."""
    image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
    scale = min((_LARGE_PIXELS / (image.width * image.height)) ** 0.5, _LONGEST_SIDE / max(image.size), 1)
    size = max(int(image.width * scale), 1), max(int(image.height * scale), 1)
    image.draft("RGB", size)
    if image.width * image.height > MOST_PIXELS:
        raise NotAPicture(gettext("it has too many pixels"))
    if content.startswith(b"\xff\xd8") and content.count(b"\xff\xda") > _MOST_SCANS:
        raise NotAPicture(gettext("it has too many scans"))
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA")
    image.thumbnail(size)
    image = ImageOps.exif_transpose(image)
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    return flat


def _jpeg(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "JPEG", quality=80)
    return out.getvalue()
