"""Notices a file that was imported before under other ids: by other choices, or by an earlier release."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import F, Q

from twitrank.core.sql import KEYS_A_QUERY, chunks
from twitrank.files.cells import unprinted
from twitrank.posts.models import Batch, Import, Post
from twitrank.posts.write_path.merge import wording
from twitrank.text.html_text import HtmlText, is_html

_NEW_POSTS = 1000
_EARLIER_POSTS = 10_000
_EARLIER_IMPORTS = 3
_OPENING = 60  # letters


def repeated_import(source: Import) -> int | None:
    """An import with this one's name or number of rows, and with the texts of most of the posts that this one added."""
    others = Import.objects.filter(undo_started_at=None, added__gt=0).exclude(pk=source.pk)
    alike = others.alias(rows=F("posts") + F("bad_rows")).filter(
        Q(name=source.name) | Q(rows=source.posts + source.bad_rows)
    )
    earlier = list(alike.order_by("-pk")[:_EARLIER_IMPORTS]) if source.added else []
    new = set(_openings(source, _NEW_POSTS)) if earlier else set()
    for other in earlier:
        if len(new.intersection(_openings(other, _EARLIER_POSTS))) > len(new) / 2:
            return other.pk
    return None


def _openings(source: Import, most: int) -> Iterator[str]:
    batches = source.batches.order_by("pk").values_list("added", flat=True)[:most]
    keys = islice((key for added in batches.iterator(100) for key in Batch.unpack(added)), most)
    for some in chunks(list(keys), KEYS_A_QUERY):
        for text in Post.objects.filter(pk__in=some).values_list("text", flat=True):
            yield wording(HtmlText(text).text if is_html(text) else unprinted(text))[:_OPENING]
