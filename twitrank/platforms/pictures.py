"""A post's pictures. Records, the database and exports all hold them as one text: a list in JSON, or "" for none."""

import re
from collections.abc import Iterable

import msgspec
from msgspec import Struct, structs

from twitrank.text.unicode import clean_text

MOST_PICTURES = 20  # Weibo allows 18, and Bluesky 20
_LONGEST_ALT = 5000
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\ud800-\udfff]{4,2000}", re.IGNORECASE)
_FILM_OR_SOUND = re.compile(r"\.(?:mp4|m3u8|mov|webm|mp3|m4a|ogg|wav)(?:$|\?)", re.IGNORECASE)


class Picture(Struct, frozen=True, omit_defaults=True, gc=False):
    url: str
    alt: str = ""
    video: bool = False  # it is a still of one
    sensitive: bool = False


_decoder = msgspec.json.Decoder(list[Picture])


def pack(pictures: Iterable[Picture]) -> str:
    """Leaves out repeats, and whatever has no address from which a picture could be fetched."""
    kept: dict[str, Picture] = {}
    for picture in pictures:
        if _WEB_ADDRESS.fullmatch(picture.url) and not _FILM_OR_SOUND.search(picture.url):
            kept.setdefault(picture.url, structs.replace(picture, alt=clean_text(picture.alt[:_LONGEST_ALT]).strip()))
            if len(kept) == MOST_PICTURES:
                break
    return msgspec.json.encode(list(kept.values())).decode() if kept else ""


def unpack(packed: str) -> list[Picture]:
    return _decoder.decode(packed) if packed else []


def as_sensitive(packed: str) -> str:
    return pack(structs.replace(picture, sensitive=True) for picture in unpack(packed))


def merge_pictures(known: str, later: str) -> str:
    """Tools spell one picture's address differently, so two lists are matched by position. The longer one stands."""
    if not (known and later) or known == later:
        return known or later
    kept, other = sorted((unpack(known), unpack(later)), key=len, reverse=True)
    if len(kept) == len(other):
        kept = [
            Picture(one.url, one.alt or twin.alt, one.video or twin.video, one.sensitive or twin.sensitive)
            for one, twin in zip(kept, other, strict=True)
        ]
    elif any(picture.sensitive for picture in other):
        return as_sensitive(pack(kept))
    return pack(kept)
