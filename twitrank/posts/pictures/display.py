"""Pictures as templates show them: by addresses on this site."""

from typing import NamedTuple

from django.conf import settings

from twitrank.platforms.pictures import unpack
from twitrank.posts.pictures.cache import picture_key


class ShownPicture(NamedTuple):
    address: str  # to be followed by small.jpg or large.jpg
    alt: str
    video: bool
    sensitive: bool


def are_shown() -> bool:
    """The demo fetches none, and has its own in the cache."""
    return settings.FETCH_PICTURES or settings.DEMO


def shown_pictures(packed: str, post_key: int) -> list[ShownPicture]:
    return [
        ShownPicture(f"/pictures/{post_key}/{picture_key(each.url)}/", each.alt, each.video, each.sensitive)
        for each in (unpack(packed) if are_shown() else ())
    ]
