"""Stores headlines, and serves them as the outside news corpus."""

import hashlib
from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef
from django.utils import timezone

from judging.feeds.item import Item
from judging.feeds.models import Feed, Headline, ImportedHeadline
from judging.feeds.signals import news_stored
from twitrank.posts.models import Import
from twitrank.text.languages import guess_language

CORPUS_SIZE = 50_000  # the newest of each language: more would slow training and teach it little

_A_TRANSACTION = 200


def headline_texts(language: str) -> list[str]:
    newest = Headline.objects.filter(language=language).order_by("-pk").values_list("text", flat=True)[:CORPUS_SIZE]
    return list(dict.fromkeys(newest))[::-1]


def corpus_sizes() -> list[tuple[str, str, int]]:
    """(file, language, headlines). The file is empty for those that came from feeds or were pasted."""
    return list(Headline.objects.values_list("file", "language").annotate(size=Count("*")).order_by("file", "language"))


def store_news(items: Iterable[Item], *, undated_at: datetime | None = None, **origin: Any) -> int:
    """Store current headlines, have them grouped into suggestions, and say how many were new."""
    added = store_headlines(items, undated_at, awaits_grouping=True, **origin)
    if Headline.objects.filter(awaits_grouping=True).exists():
        news_stored.send(Headline)
    return added


def store_headlines(
    items: Iterable[Item],
    undated_at: datetime | None,
    feed: Feed | None = None,
    source: Import | None = None,
    **fields: Any,
) -> int:
    """Say how many were new. `source` is the import that brings them."""
    added, now, items = 0, timezone.now(), iter(items)
    while chunk := {_key(item): item for item in islice(items, _A_TRANSACTION)}:
        known = set(Headline.objects.filter(key__in=chunk).values_list("key", flat=True))
        new = [
            Headline(
                key=key,
                text=item.title,
                summary=item.summary,
                link=item.link,
                outlet=item.outlet or (feed.name if feed else ""),
                site=item.site,
                language=item.language or guess_language(item.title),
                published_at=min(item.published_at or undated_at or now, now),
                names=item.names,
                places=item.places,
                feed=feed,
                **fields,
            )
            for key, item in chunk.items()
            if key not in known
        ]
        with transaction.atomic():
            Headline.objects.bulk_create(new, ignore_conflicts=True)
            if source:
                _record_import(source, chunk, known)
        added += len(new)
    return added


def _record_import(source: Import, keys: Collection[int], known: Collection[int]) -> None:
    imported = Exists(ImportedHeadline.objects.filter(headline=OuterRef("pk"), added=True))
    rows = Headline.objects.filter(key__in=keys).annotate(imported=imported).values_list("pk", "key", "imported")
    ImportedHeadline.objects.bulk_create(
        ImportedHeadline(source=source, headline_id=pk, added=by_import or key not in known)
        for pk, key, by_import in rows
    )


def _key(item: Item) -> int:
    digest = hashlib.blake2b(f"{item.site}\n{item.title.casefold()}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
