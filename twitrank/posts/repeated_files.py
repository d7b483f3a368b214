"""Notices a file that was imported before under other ids: by other choices, or by an earlier release."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import F, Q

from twitrank.core.sql import KEYS_A_QUERY, chunks
from twitrank.posts.models import Batch, Import, Post
from twitrank.posts.write_path.merge import wording

_NEW_POSTS = 1000
_EARLIER_POSTS = 10_000
_EARLIER_IMPORTS = 3
_OPENING = 60  # letters


def repeated_import(source: Import) -> int | None:
    """An import with this one's name or number of rows, whose new posts mostly have the same texts as this one's."""
    # An import with no more posts than were known already may well be among those.
    others = Import.objects.filter(undo_started_at=None, added__gt=source.posts - source.added).exclude(pk=source.pk)
    others = others.alias(rows=F("posts") + F("bad_rows"), has_its_name=Q(name=source.name))
    alike = others.filter(Q(name=source.name) | Q(rows=source.posts + source.bad_rows))
    earlier = list(alike.order_by("-has_its_name", "-pk")[:_EARLIER_IMPORTS]) if source.added else []
    new = set(_openings(source, _NEW_POSTS)) if earlier else set()
    for other in earlier:
        old = set(_openings(other, _EARLIER_POSTS))
        if len(new & old) > min(len(new), len(old)) / 2:
            return other.pk
    return None


def _openings(source: Import, most: int) -> Iterator[str]:
    batches = source.batches.order_by("pk").values_list("added", flat=True)[:most]
    keys = islice((key for added in batches.iterator(100) for key in Batch.unpack(added)), most)
    for some in chunks(list(keys), KEYS_A_QUERY):
        for text in Post.objects.filter(pk__in=some).values_list("text", flat=True):
            yield wording(text)[:_OPENING]
