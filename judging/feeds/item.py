from dataclasses import dataclass, field
from datetime import datetime

LONGEST_TITLE = 300


@dataclass
class Item:
    """A headline, from a feed, a file or a pasted list."""

    title: str
    link: str = ""
    summary: str = ""
    published_at: datetime | None = None
    outlet: str = ""  # only where the item names its own, as in sitemaps and aggregators
    site: str = ""  # the outlet's domain, which tells outlets apart
    language: str = ""
    names: list[str] = field(default_factory=list)  # people and organisations that the outlet tagged
    places: list[str] = field(default_factory=list)
