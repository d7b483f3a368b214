"""Reads pictures, link cards and quoted posts from a table's cells."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import structs

from twitrank.files.cells import parse_object
from twitrank.platforms.api_json import dig, string_in
from twitrank.platforms.pictures import Picture, as_sensitive, pack, unpack
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats.known_formats import known_formats
from twitrank.posts.formats.links import is_short_link, parse_address, urls_in

# An object's keys that may hold the address, best first.
_STILL_KEYS = ("preview_image_url", "previewImageUrl", "thumbnailUrl", "thumbnail_url", "preview_url", "thumbnail")
_PICTURE_KEYS = ("media_url_https", "media_url", "fullUrl", "fullsize", "large.url", "url", "src", "thumbnail_pic")
_ALT_KEYS = ("alt", "alt_text", "altText", "ext_alt_text", "description", "comment")
_VIDEO = re.compile("video|gif", re.IGNORECASE)  # in an object's type
_STILL_ADDRESS = re.compile(r"video_thumb/|//video\.")
_WORD = re.compile(r"\w+")


def parse_pictures(cell: str) -> str:
    """From a list of objects, in JSON or as Python prints it, or from addresses in any notation."""
    if "://" not in cell:
        return ""
    listed = parse_object(f'{{"items": {cell}}}') if "{" in cell or "=" in cell.partition("://")[0] else None
    items = dig(listed, "items") or urls_in(cell)
    return pack(map(_picture, items if isinstance(items, list) else [items]))


def parse_picture_ids(cell: str) -> str:
    """Some platforms list their pictures by ids, which give the addresses."""
    addresses = (formats.picture_address(word) for word in _WORD.findall(cell) for formats in known_formats().values())
    return pack(map(Picture, addresses))


def _picture(item: Any) -> Picture:
    if not isinstance(item, dict):
        url = item if isinstance(item, str) and not (parse_address(item) or is_short_link(item)) else ""
        return Picture(url, video=_STILL_ADDRESS.search(url) is not None)
    kind = string_in(item, "type") or string_in(item, "_type")
    video = item.get("video") is True or "variants" in item or _VIDEO.search(kind) is not None
    return Picture(
        url=_first(item, (*_STILL_KEYS, *_PICTURE_KEYS) if video else (*_PICTURE_KEYS, *_STILL_KEYS)),
        alt=_first(item, _ALT_KEYS),
        video=video,
        sensitive=bool(item.get("sensitive") or item.get("isSensitive")),
    )


def _first(item: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((found for key in keys if (found := string_in(item, *key.split(".")))), "")


def complete_attachments(post: PostRecord, extras: Mapping[str, Any]) -> None:
    """Puts together what a table has in several columns."""
    post.pictures = extras.get("picture_ids") or post.pictures
    still = extras.get("still") or (post.card_picture if extras.get("card_kind") == "video" and not post.link else "")
    if still and not post.pictures:
        post.pictures = pack(structs.replace(picture, video=True) for picture in unpack(still))
    if post.pictures and (alt := extras.get("alt")):
        post.pictures = _described(unpack(post.pictures), alt)
    if not post.link:
        post.card_title = post.card_description = post.card_picture = ""
    if extras.get("sensitive"):
        post.pictures, post.card_picture = as_sensitive(post.pictures), as_sensitive(post.card_picture)
    if extras.get("sensitive") or extras.get("quoted_sensitive"):
        post.quoted_pictures = as_sensitive(post.quoted_pictures)


def _described(pictures: list[Picture], cell: str) -> str:
    """The cell has a text for each picture, as a list or parted by bars."""
    listed = dig(parse_object(f'{{"items": {cell}}}'), "items") if cell.startswith("[") else None
    texts = listed if isinstance(listed, list) else cell.split("|") if len(pictures) > 1 else [cell]
    if len(texts) != len(pictures):
        return pack(pictures)
    return pack(
        structs.replace(picture, alt=picture.alt or text) if isinstance(text, str) else picture
        for picture, text in zip(pictures, texts, strict=True)
    )
