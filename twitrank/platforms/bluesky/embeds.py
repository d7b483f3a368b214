"""What a post embeds. Its record names pictures by their blobs, and the server's view of it by their addresses."""

from typing import Any
from urllib.parse import quote

from twitrank.platforms.api_json import dig, objects_in, string_in
from twitrank.platforms.pictures import Picture, pack


def media_of(embed: Any) -> Any:
    """A post that quotes another has its own pictures or card one level down."""
    return dig(embed, "media") or embed


def quoted_in(embed: Any) -> Any:
    return dig(embed, "record", "record") or dig(embed, "record")


def pictures(media: Any, did: str, sensitive: bool) -> str:
    images = objects_in(media, "images") or objects_in(media, "items")  # more than four are a gallery's items
    found = [
        Picture(
            string_in(each, "fullsize") or _image_address(did, each.get("image")),
            string_in(each, "alt"),
            False,
            sensitive,
        )
        for each in images
    ]
    if still := string_in(media, "thumbnail") or _still_address(did, dig(media, "video")):
        found.append(Picture(still, string_in(media, "alt"), True, sensitive))
    return pack(found)


def card_picture(card: Any, did: str, sensitive: bool) -> str:
    return pack([Picture(string_in(card, "thumb") or _image_address(did, dig(card, "thumb")), sensitive=sensitive)])


def _image_address(did: str, blob: Any) -> str:
    cid = _cid(blob)
    return cid and f"https://cdn.bsky.app/img/feed_fullsize/plain/{did}/{cid}@jpeg"


def _still_address(did: str, blob: Any) -> str:
    cid = _cid(blob)
    return cid and f"https://video.bsky.app/watch/{quote(did, safe='', errors='ignore')}/{cid}/thumbnail.jpg"


def _cid(blob: Any) -> str:
    """Python's atproto package saves `$link` as `link`, and the oldest blobs have a `cid`."""
    cid = string_in(blob, "ref", "$link") or string_in(blob, "ref", "link") or string_in(blob, "cid")
    return cid if cid.isalnum() else ""
