"""The cache of pictures. When it is full, those that were fetched first make way."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from twitrank.core.sql import delete_rows
from twitrank.platforms.pictures import unpack
from twitrank.posts.models import CachedPicture
from twitrank.posts.quotes import digest

_ROW_BYTES = 4096  # so that failures count towards the bound too


def picture_key(url: str) -> int:
    return digest(url) & (2**63 - 1)


def urls_in(lists: Iterable[str]) -> set[str]:
    return {picture.url for packed in lists for picture in unpack(packed)}


def read(url: str, size: str) -> bytes | None:
    """None if it is to be fetched, and empty if that has failed of late."""
    current = CachedPicture.objects.filter(pk=picture_key(url)).exclude(retry_at__lt=timezone.now())
    content = current.values_list(size, flat=True).first()
    return None if content is None else bytes(content)


def keep(url: str, small: bytes = b"", large: bytes = b"", retry_after: timedelta | None = None) -> None:
    now = timezone.now()
    size = _ROW_BYTES + len(small) + len(large)
    _make_room(size)
    picture = CachedPicture(picture_key(url), now, now + retry_after if retry_after else None, size, small, large)
    fields = ["fetched_at", "retry_at", "size", "small", "large"]
    CachedPicture.objects.bulk_create([picture], update_conflicts=True, unique_fields=["id"], update_fields=fields)


def forget(urls: Iterable[str]) -> None:
    delete_rows(CachedPicture, sorted(map(picture_key, urls)))


def _make_room(needed: int) -> None:
    used = CachedPicture.objects.aggregate(used=Sum("size", default=0))["used"]
    excess, oldest = used + needed - settings.PICTURE_CACHE_MB * 1_000_000, []
    if excess > 0:
        for key, size in CachedPicture.objects.order_by("fetched_at").values_list("pk", "size"):
            oldest.append(key)
            if (excess := excess - size) <= 0:
                break
        delete_rows(CachedPicture, sorted(oldest))
