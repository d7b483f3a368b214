"""Stores headlines, and serves them as the outside news corpus."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from judging.feeds.item import LONGEST_TITLE, Item
from judging.queries import tasks
from judging.queries.models import Feed, Headline
from twitrank.core.errors import UserError
from twitrank.core.http import SIZE_LIMIT
from twitrank.core.progress import Progress
from twitrank.files.problems import BadRow
from twitrank.files.tables import read_table
from twitrank.files.text_files import UNDECODABLE, UNDECODABLE_CAUSE, lines_of, open_text
from twitrank.jobs.models import Job
from twitrank.jobs.queue import enqueue
from twitrank.text.languages import guess_language
from twitrank.text.unicode import clean_text

CORPUS_SIZE = 50_000  # the newest of each language: more would slow training and teach it little

_A_TRANSACTION = 200
_BAD_ROWS_LOGGED = 100
_TABLES = {".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson"}
_FEEDS = {".xml", ".rss", ".atom"}
_COLUMN = {"headline": ["headlines", "title", "titles", "text", "标题", "新闻标题"]}

# Called in the transaction that stores some headlines, with their `key`s, and those of them that were known before.
OnStored = Callable[[Collection[int], Collection[int]], None]


def headline_texts(language: str) -> list[str]:
    newest = Headline.objects.filter(language=language).order_by("-pk").values_list("text", flat=True)[:CORPUS_SIZE]
    return list(dict.fromkeys(newest))[::-1]


def corpus_sizes() -> list[tuple[str, str, int]]:
    """(file, language, headlines). The file is empty for those that came from feeds or were pasted."""
    return list(Headline.objects.values_list("file", "language").annotate(size=Count("*")).order_by("file", "language"))


def store_news(items: Iterable[Item], *, undated_at: datetime | None = None, **origin: Any) -> int:
    """Store current headlines, have them grouped into suggestions, and say how many were new."""
    added = _store(items, undated_at, awaits_grouping=True, **origin)
    if Headline.objects.filter(awaits_grouping=True).exists():
        wake_suggesting()
    return added


def wake_suggesting() -> Job:
    return enqueue(tasks.suggest, title="Suggest queries from headlines", key="suggest")


def import_headlines(path: Path | str, progress: Progress, on_stored: OnStored | None = None) -> str:
    """Add a file to the corpus: one headline a line, a table with a headline column, or a saved feed."""
    path = Path(path)
    file = clean_text(path.name)[:200]
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    if suffixes & _FEEDS:
        return _import_feed(path, file, on_stored)
    read = bad = 0

    def good_items() -> Iterator[Item]:
        nonlocal read, bad
        for line in _table_lines(path) if suffixes & _TABLES else _text_lines(path):
            if isinstance(line, BadRow):
                bad += 1
                if bad <= _BAD_ROWS_LOGGED:
                    progress.log(f"{file}: {line}")
            else:
                read += 1
                progress.report(read, message="Reading headlines")
                yield Item(line)

    added = _store(good_items(), None, on_stored=on_stored, file=file)
    return _outcome(path, read, added, bad)


def remove_file(file: str) -> int:
    """Take a mistaken file out of the corpus again."""
    removed = 0
    while file and (keys := list(Headline.objects.filter(file=file).values_list("pk", flat=True)[:2000])):
        removed += Headline.objects.filter(pk__in=keys).delete()[0]
    return removed


def _outcome(path: Path, read: int, added: int, bad: int) -> str:
    if not read:
        raise UserError(f"{path.name} has no headlines. Give one a line, or a table with a column named headline.")
    return f"{path.name}: {added:,} new headlines of {read:,} read." + (f" Lines left out: {bad:,}." if bad else "")


def _import_feed(path: Path, file: str, on_stored: OnStored | None) -> str:
    from judging.feeds.parser import parse_feed

    try:
        with path.open("rb") as stream:
            body = stream.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise UserError(f"{path.name} cannot be opened ({error.strerror}).") from error
    if len(body) > SIZE_LIMIT:
        raise UserError(f"{path.name} is over the limit of {SIZE_LIMIT / 1e6:g} MB for a feed.")
    document = parse_feed(body)
    for item in document.items:
        item.outlet = item.outlet or document.title[:100]
    added = store_news(document.items, undated_at=document.newest_at, on_stored=on_stored, file=file)
    return _outcome(path, len(document.items), added, 0)


def _text_lines(path: Path) -> Iterator[str | BadRow]:
    with open_text(path) as text:
        for number, line in enumerate(lines_of(text, path.name), 1):
            yield from _checked(number, line)


def _table_lines(path: Path) -> Iterator[str | BadRow]:
    for row in read_table(path, _COLUMN, required=["headline"]):
        yield from [row] if isinstance(row, BadRow) else _checked(row.line, row["headline"])


def _checked(number: int, line: str) -> Iterator[str | BadRow]:
    text = " ".join(clean_text(line).replace("\ufeff", "").split())
    if UNDECODABLE in line:
        yield BadRow(number, UNDECODABLE_CAUSE)
    elif len(text) > LONGEST_TITLE:
        yield BadRow(number, f"it is longer than {LONGEST_TITLE} characters, so it is no headline")
    elif any(map(str.isalpha, text)):
        yield text


def _store(
    items: Iterable[Item],
    undated_at: datetime | None,
    feed: Feed | None = None,
    on_stored: OnStored | None = None,
    **fields: Any,
) -> int:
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
            if on_stored:
                on_stored(chunk, known)
        added += len(new)
    return added


def _key(item: Item) -> int:
    digest = hashlib.blake2b(f"{item.site}\n{item.title.casefold()}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
