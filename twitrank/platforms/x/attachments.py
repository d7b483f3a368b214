"""Pictures and link cards, which all of X's APIs describe in nearly the same words."""

from collections.abc import Iterable
from typing import Any

from twitrank.files.json_values import Json
from twitrank.platforms.api_json import dig, objects_in, string_in
from twitrank.platforms.pictures import Picture, pack
from twitrank.platforms.records import PostRecord


def pictures(media: Iterable[Json], status: Json) -> str:
    return pack(_picture(each, bool(status.get("possibly_sensitive"))) for each in media)


def _picture(media: Json, sensitive: bool) -> Picture:
    # In API v1.1, `url` is the short link in the text. In v2 it is the picture.
    names = (
        ("media_url_https", "media_url") if "expanded_url" in media else ("media_url_https", "preview_image_url", "url")
    )
    return Picture(
        url=next(filter(None, (string_in(media, name) for name in names)), ""),
        alt=string_in(media, "alt_text") or string_in(media, "ext_alt_text"),
        video=media.get("type") in ("video", "animated_gif"),
        sensitive=sensitive or bool(media.get("sensitive_media_warning") or media.get("ext_sensitive_media_warning")),
    )


def add_card(post: PostRecord, card: Any, status: Json) -> None:
    """From what X found at the post's link: a `title`, a `description`, and `images`, the largest first."""
    if post.link and card:
        post.card_title, post.card_description = string_in(card, "title"), string_in(card, "description")
        post.card_picture = pictures(objects_in(card, "images")[:1], status)


def web_app_card(result: Json) -> Json:
    """In the shape that `add_card` takes."""
    values = {
        string_in(each, "key"): each.get("value") for each in objects_in(result, "card", "legacy", "binding_values")
    }
    images = (dig(values, name, "image_value") for name in ("summary_photo_image", "thumbnail_image", "player_image"))
    texts = {name: string_in(values, name, "string_value") for name in ("title", "description")}
    return {**texts, "images": list(filter(None, images))} if values else {}
