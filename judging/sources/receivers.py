from typing import Any

from django.dispatch import receiver

from judging.queries.models import Query
from judging.queries.signals import query_redrawn


@receiver(query_redrawn)
def recount_fetches(query: Query, **_: Any) -> None:
    """One that is over, and asked for other words, says nothing about the query any more."""
    query.fetches.filter(due_at=None).exclude(words=query.words, language=query.language).delete()
    for fetch in query.fetches.all():
        query.fetches.filter(pk=fetch.pk).update(candidates=query.candidates.filter(source=str(fetch)).count())
