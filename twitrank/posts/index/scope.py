"""Which posts a search may find, whatever their words."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from twitrank.posts.keys import key_range

# Where a file has no column for pictures, a post's text may still point to its own.
_PICTURE_ADDRESSES = (
    "%pic.twitter.com/%",
    "%pic.x.com/%",
    "%/status/%/photo/%",
    "%pbs.twimg.com/media/%",
    "%twitpic.com/%",
    "%.sinaimg.cn/%",
)
_WEIBO_PICTURE_LABEL = "%[组图共%张]%"

Condition = tuple[str, list[Any]]  # SQL on posts_post, and its parameters


def _like_any(column: str, patterns: tuple[str, ...]) -> Condition:
    return "(" + " OR ".join([f"{column} LIKE %s"] * len(patterns)) + ")", list(patterns)


def _has_picture() -> Condition:
    in_text, patterns = _like_any("text || ' ' || link", (*_PICTURE_ADDRESSES, _WEIBO_PICTURE_LABEL))
    return f"(pictures <> '' OR {in_text})", patterns


def _has_link() -> Condition:
    """A link to the post's own picture leads nowhere else."""
    to_picture, patterns = _like_any("COALESCE(NULLIF(link, ''), text)", _PICTURE_ADDRESSES)
    in_text, schemes = _like_any("text", ("%http://%", "%https://%"))
    return f"((link <> '' OR {in_text}) AND NOT {to_picture})", schemes + patterns


def _listed(keys: frozenset[int]) -> str:
    """Written out, since there may be more than a statement takes parameters."""
    return ", ".join(f"{key:d}" for key in sorted(keys))


@dataclass(frozen=True)
class Scope:
    since: datetime | None = None  # both ends are included
    until: datetime | None = None
    platform: str = ""
    language: str = ""
    accounts: frozenset[int] | None = None  # by anyone, if None
    not_accounts: frozenset[int] = frozenset()
    pictures: bool = False
    links: bool = False
    before: int | None = None  # a post's key
    enough: int | None = None  # with so many of the newest, the index may stop short of its limit to save time

    @property
    def keys(self) -> tuple[int, int]:
        """The lowest and the highest."""
        low, high = key_range(self.since, self.until)
        return low, high if self.before is None else min(high, self.before - 1)

    def within(self, accounts: frozenset[int]) -> "Scope":
        return replace(self, accounts=accounts if self.accounts is None else accounts & self.accounts)

    def by_accounts(self) -> str:
        return f"account_id IN ({_listed(self.accounts)})" if self.accounts else ""

    def row_conditions(self) -> list[Condition]:
        """What only a post's row can tell, but for `accounts`, which have an index of their own."""
        conditions = []
        if self.not_accounts:
            conditions.append((f"COALESCE(account_id, 0) NOT IN ({_listed(self.not_accounts)})", list[Any]()))
        if self.pictures:
            conditions.append(_has_picture())
        if self.links:
            conditions.append(_has_link())
        return conditions
