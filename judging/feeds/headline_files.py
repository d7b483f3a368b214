"""Files of headlines: importing one, and taking it out again."""

from collections.abc import Iterator
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from judging.feeds.headline_reader import HeadlineFile
from judging.feeds.headlines import store_headlines, store_news
from judging.feeds.item import Item
from judging.feeds.models import Headline
from judging.feeds.signals import headlines_removed
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.files.problems import BadRow
from twitrank.posts.models import Import, StoreState
from twitrank.text.unicode import clean_text

_REMOVED_A_TRANSACTION = 500


def import_headlines(source: Import, path: Path, progress: Progress) -> str:
    """Add a file to the corpus. Those of a saved feed are current news too, and make suggested queries."""
    file, headlines = clean_text(path.name)[:200], HeadlineFile(path, source.reading)
    read = bad = 0

    def good_items() -> Iterator[Item]:
        nonlocal read, bad
        for item in headlines:
            if isinstance(item, BadRow):
                bad += 1
                source.reading.leave_out(file, item.line, item.cause)
            else:
                read += 1
                progress.report(read, message=gettext("Reading headlines"))
                yield item

    if headlines.feed:
        added = store_news(good_items(), undated_at=headlines.feed.newest_at, source=source, file=file)
    else:
        added = store_headlines(good_items(), None, source=source, file=file)
    if not read:
        raise UserError(
            gettext(
                "{name} has no headlines. Give one a line, or a table with a column named headline.", name=path.name
            )
        )
    return gettext("{name}: {added:,} new headlines of {read:,} read.", name=path.name, added=added, read=read) + (
        gettext(" Lines left out: {bad:,}.", bad=bad) if bad else ""
    )


def undo_headlines(source: Import, progress: Progress) -> str:
    """Remove those that no other import has, and that were not here before. Says nothing if the import had none."""
    own, removed = source.imported_headlines.all(), 0
    if not own.exists():
        return ""
    while keys := list(own.values_list("headline", flat=True)[:_REMOVED_A_TRANSACTION]):
        progress.report(removed, None, gettext("Removing headlines"))
        with transaction.atomic():
            StoreState.lock()  # or two undos would each leave a headline to the other
            added = list(own.filter(headline__in=keys, added=True).values_list("headline", flat=True))
            own.filter(headline__in=keys).delete()
            removed += _remove(Headline.objects.filter(pk__in=added, imports=None))
    return gettext("Headlines removed: {removed:,}.", removed=removed)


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
