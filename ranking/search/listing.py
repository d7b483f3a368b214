"""What search/_hits.html shows."""

from typing import Any

from ranking.search.events import events_of
from ranking.search.results import Results, hits_context


def listing(results: Results, size: int, number: str | None = None) -> dict[str, Any]:
    shown = hits_context(results, size, number)
    return shown | {"rows": list(zip(shown["hits"], events_of(shown["hits"]), strict=True))}
