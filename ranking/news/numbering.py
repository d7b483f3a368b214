"""The numbers of stories and events, which are never reused and go on working after a merge. They share a counter."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import BigIntegerField

from ranking.news.models import MergedEvent, MergedStory, NewsState


@dataclass(frozen=True)
class Numbering:
    redirects: type[MergedStory] | type[MergedEvent]

    def new_ids(self, count: int) -> range:
        """The database's own counter would, after a restore, repeat the id of an edited one that has no row."""
        if not count:
            return range(0)
        last = NewsState.current().last_story
        NewsState.change(last_story=last + count)
        return range(last + 1, last + 1 + count)

    def current_ids(self, ids: Collection[int]) -> dict[int, int]:
        """Each one's id, or that of the one that took it in, whether or not that has any post left."""
        current = {pk: pk for pk in ids if pk <= BigIntegerField.MAX_BIGINT}  # an address can hold any number
        redirects = self.redirects.objects.values_list("pk", "into")
        while current and (merged := dict(redirects.filter(pk__in=current.values()))):
            current = {pk: merged.get(now, now) for pk, now in current.items()}
        return current

    def retire(self, ids: Collection[int]) -> None:
        """Drop the redirects that lead to those of these that are gone for good, and were not merged in turn."""
        redirects = self.redirects.objects
        dead = list(set(ids).difference(redirects.filter(pk__in=ids).values_list("pk", flat=True)))
        while dead := list(redirects.filter(into__in=dead).values_list("pk", flat=True)):
            redirects.filter(pk__in=dead).delete()
