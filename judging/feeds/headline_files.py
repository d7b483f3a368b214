"""Files of headlines: importing one, and taking it out again."""

from collections.abc import Iterator
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from judging.feeds.headlines import store_headlines, store_news
from judging.feeds.item import LONGEST_TITLE, Item
from judging.feeds.models import Headline
from judging.feeds.signals import headlines_removed
from twitrank.core.errors import UserError
from twitrank.core.http import SIZE_LIMIT
from twitrank.core.progress import Progress
from twitrank.files.problems import BadRow
from twitrank.files.tables import read_table
from twitrank.files.text_files import UNDECODABLE, UNDECODABLE_CAUSE, lines_of, open_text
from twitrank.posts.models import Import, StoreState
from twitrank.text.unicode import clean_text

_REMOVED_A_TRANSACTION = 500
_BAD_ROWS_LOGGED = 100
_TABLES = {".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson"}
_FEEDS = {".xml", ".rss", ".atom"}
_COLUMN = {"headline": ["headlines", "title", "titles", "text", "标题", "新闻标题"]}


def import_headlines(source: Import, path: Path, progress: Progress) -> str:
    """Add a file to the corpus: one headline a line, a table with a headline column, or a saved feed."""
    file = clean_text(path.name)[:200]
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    if suffixes & _FEEDS:
        return _import_feed(source, path, file)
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

    added = store_headlines(good_items(), None, source=source, file=file)
    return _outcome(path, read, added, bad)


def _outcome(path: Path, read: int, added: int, bad: int) -> str:
    if not read:
        raise UserError(f"{path.name} has no headlines. Give one a line, or a table with a column named headline.")
    return f"{path.name}: {added:,} new headlines of {read:,} read." + (f" Lines left out: {bad:,}." if bad else "")


def _import_feed(source: Import, path: Path, file: str) -> str:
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
    added = store_news(document.items, undated_at=document.newest_at, source=source, file=file)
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


def undo_headlines(source: Import, progress: Progress) -> str:
    """Remove those that no other import has, and that were not here before. Says nothing if the import had none."""
    own, removed = source.imported_headlines.all(), 0
    if not own.exists():
        return ""
    while keys := list(own.values_list("headline", flat=True)[:_REMOVED_A_TRANSACTION]):
        progress.report(removed, None, "Removing headlines")
        with transaction.atomic():
            StoreState.lock()  # or two undos would each leave a headline to the other
            added = list(own.filter(headline__in=keys, added=True).values_list("headline", flat=True))
            own.filter(headline__in=keys).delete()
            removed += _remove(Headline.objects.filter(pk__in=added, imports=None))
    return f"Headlines removed: {removed:,}."


def remove_file(file: str) -> int:
    """Take a mistaken file out of the corpus again, by its name."""
    removed, from_file = 0, Headline.objects.filter(file=file)
    while file and (keys := list(from_file.values_list("pk", flat=True)[:_REMOVED_A_TRANSACTION])):
        removed += _remove(Headline.objects.filter(pk__in=keys))
    return removed


@transaction.atomic
def _remove(headlines: QuerySet[Headline]) -> int:
    _, by_model = headlines.only("pk").delete()
    headlines_removed.send(Headline)
    return by_model.get(Headline._meta.label, 0)
