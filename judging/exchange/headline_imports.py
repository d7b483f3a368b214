"""Imports headlines so that they can be taken back."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from django.db import transaction
from django.db.models import Exists, OuterRef

from judging.exchange.models import ImportedHeadline
from judging.feeds import headlines
from judging.queries.models import Headline, Suggestion
from twitrank.core.progress import Progress
from twitrank.posts.models import Import, StoreState

_A_TRANSACTION = 500


def import_headlines(source: Import, path: Path, progress: Progress) -> str:
    return headlines.import_headlines(path, progress, on_stored=partial(_record, source))


def _record(source: Import, keys: Collection[int], known: Collection[int]) -> None:
    imported = Exists(ImportedHeadline.objects.filter(headline=OuterRef("pk"), added=True))
    rows = Headline.objects.filter(key__in=keys).annotate(imported=imported).values_list("pk", "key", "imported")
    ImportedHeadline.objects.bulk_create(
        ImportedHeadline(source=source, headline_id=pk, added=by_import or key not in known)
        for pk, key, by_import in rows
    )


def undo_headlines(source: Import, progress: Progress) -> str:
    """Remove those that no other import has, and that were not here before. Says nothing if the import had none."""
    own, removed = source.imported_headlines.all(), 0
    if not own.exists():
        return ""
    while keys := list(own.values_list("headline", flat=True)[:_A_TRANSACTION]):
        progress.report(removed, None, "Removing headlines")
        with transaction.atomic():
            StoreState.lock()  # or two undos would each leave a headline to the other
            added = list(own.filter(headline__in=keys, added=True).values_list("headline", flat=True))
            own.filter(headline__in=keys).delete()
            unwanted = Headline.objects.filter(pk__in=added, imports=None)
            suggestions = set(unwanted.values_list("suggestion", flat=True))
            removed += unwanted.only("pk").delete()[1].get(Headline._meta.label, 0)
            untouched = Suggestion.objects.filter(pk__in=suggestions, state=Suggestion.State.OPEN, edited=False)
            untouched.filter(headlines=None).delete()
    return f"Headlines removed: {removed:,}."
