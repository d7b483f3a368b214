"""Who stands behind a story: an outlet, several accounts, or one stranger."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from ranking.news.outlets import is_widely_followed, outlets_among
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.posts.models import Account, Post

_OUTLETS_NAMED = 3


class _Sourced(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def account_key(self) -> int | None: ...
    @property
    def sources(self) -> list[int | None]: ...
    @property
    def accounts(self) -> int: ...
    @property
    def first_at(self) -> datetime: ...


@dataclass
class Credit:
    author: Account | None  # of the words that are shown
    reposted: str  # the handle that they are said to be from, if the author only passed them on
    followers: int | None  # the author's, if they are many
    first: Account | None
    first_at: datetime
    first_story: int  # the one that the site knew of first
    named: list[Account]  # the first few independent accounts, in time order
    outlets: list[Account]  # among the author and those named
    accounts: int  # independent ones, named or not

    @property
    def by_outlet(self) -> bool:
        return self.author in self.outlets

    @property
    def first_by_outlet(self) -> bool:
        return self.first in self.outlets

    @property
    def is_lone(self) -> bool:
        """It rests on the word of one account that is no outlet."""
        return self.accounts == 1 and not self.outlets

    @property
    def others(self) -> int:
        return max(self.accounts - len(self.outlets), 0)

    def in_words(self, *, is_confirmed: bool) -> str:
        """Outlets go by their names. Others go by their handles, since anybody can take an outlet's name."""
        names = list(map(str, self.outlets[:_OUTLETS_NAMED]))
        if not self.by_outlet:
            handle = self.reposted or (self.author and self.author.handle)
            names.insert(0, f"@{handle}" if handle else gettext("An unnamed account"))
        listed, others = ", ".join(names), self.accounts - len(names)
        if others > 0:
            return gettext("{listed} and {accounts}", listed=listed, accounts=counted(others, "other account"))
        if is_confirmed or not self.is_lone:
            return listed
        is_verified = self.author and self.author.verified and not self.reposted
        standing = gettext("verified account") if is_verified else gettext("unconfirmed")
        return f"{listed} ({standing})"


class Sources:
    """The accounts that some stories name, read at once."""

    def __init__(self, stories: Iterable[_Sourced], outlets: set[int] | None = None) -> None:
        keys = {key for story in stories for key in (story.account_key, *story.sources) if key}
        accounts = Account.objects.filter(pk__in=keys)
        self._accounts = {account.pk: account for account in accounts}
        self._outlets = outlets_among(accounts) if outlets is None else outlets

    def credit(self, shown: Post, stories: Sequence[_Sourced]) -> Credit:
        """For stories that say the same. An account that is named in several counts once."""
        stories = sorted(stories, key=lambda story: story.first_at)
        keys = [key for story in stories for key in story.sources if key]
        named = [self._accounts[key] for key in dict.fromkeys(keys) if key in self._accounts]
        known = dict.fromkeys([shown.account, *named])
        return Credit(
            author=shown.account,
            reposted=shown.report.origin if shown.report.is_repost else "",
            followers=shown.followers if is_widely_followed(shown.followers) else None,
            first=self._accounts.get(stories[0].sources[0] or 0),
            first_at=stories[0].first_at,
            first_story=min(story.id for story in stories),
            named=named,
            outlets=[account for account in known if account and account.pk in self._outlets],
            accounts=sum(story.accounts for story in stories) - (len(keys) - len(set(keys))),
        )
