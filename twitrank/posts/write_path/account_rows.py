"""An account as the write path holds it, and the rule for which account a record describes."""

from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

from django.db.models import Max, Model
from msgspec import Struct, structs

from twitrank.posts.models import Account, AccountVersion
from twitrank.posts.write_path.bulk import apply_changes, aware, copy_rows, differences, select_rows, time_adapter

# A profile is a plain tuple of these, since an import compares and merges one for each post.
PROFILE_TEXTS = ("handle", "name", "description", "verification", "location")
PROFILE_COUNTS = ("followers", "following", "statuses", "favourites")
PROFILE = (*PROFILE_TEXTS, "verified", *PROFILE_COUNTS)
HANDLE = PROFILE.index("handle")
MAX_KEY = 500  # PostgreSQL cannot index much more

_FIELDS = ("platform", "source_id", "handle_key", "seen_at", "origin", *PROFILE)
_ACCOUNT_FIELDS = ("first_version", *_FIELDS)
_UNKNOWN = (None, "")

by_version = attrgetter("version")


class AccountStruct(Struct, gc=False):
    """An account, or one version of it."""

    platform: str
    source_id: str
    handle_key: str
    seen_at: datetime | None
    profile: tuple[Any, ...]
    origin: int | None
    version: int = 0  # an account's is its first
    account: int = 0

    @property
    def identity(self) -> tuple[str, str]:
        return self.source_id, self.handle_key

    def learn(self, profile: tuple[Any, ...], seen_at: datetime | None) -> None:
        """A newer profile replaces what it knows, and any other fills gaps."""
        newer = seen_at is not None and (self.seen_at is None or seen_at > self.seen_at)
        if newer:
            self.seen_at = seen_at
        if profile != self.profile:
            first, second = (profile, self.profile) if newer else (self.profile, profile)
            self.profile = tuple([b if a in _UNKNOWN else a for a, b in zip(first, second, strict=True)])
            self.handle_key = self.profile[HANDLE].lower()[:MAX_KEY] or self.handle_key

    def row(self, seen_at: Any) -> tuple[Any, ...]:
        return self.version, self.platform, self.source_id, self.handle_key, seen_at, self.origin, *self.profile


class AccountDirectory:
    """Accounts by id and by handle. Storing and undoing both go through it, so they come to the same accounts."""

    def __init__(self, accounts: Iterable[AccountStruct] = ()) -> None:
        self.created: list[AccountStruct] = []
        self._by_id: dict[tuple[str, str], AccountStruct] = {}
        self._holders: defaultdict[tuple[str, str], list[AccountStruct]] = defaultdict(
            list
        )  # of a handle, oldest first
        for account in accounts:
            self._list(account)

    def find(self, author: AccountStruct) -> AccountStruct | None:
        if account := self._by_id.get((author.platform, author.source_id)):
            return account
        holders = self._holders.get((author.platform, author.handle_key))
        while holders and holders[-1].handle_key != author.handle_key:
            holders.pop()
        # A handle can pass to somebody else; an id cannot.
        return holders[-1] if holders and not (author.source_id and holders[-1].source_id) else None

    def add(self, author: AccountStruct, account: AccountStruct | None) -> AccountStruct:
        """Merges the author into the account that was found for it, or else makes one."""
        if account is None:
            account = structs.replace(author)
            self.created.append(account)
            self._list(account)
        else:
            identity = account.identity
            account.source_id = account.source_id or author.source_id
            account.learn(author.profile, author.seen_at)
            if account.identity != identity:
                self._list(account)
        return account

    def _list(self, account: AccountStruct) -> None:
        if account.source_id:
            self._by_id[account.platform, account.source_id] = account
        if account.handle_key:
            insort(self._holders[account.platform, account.handle_key], account, key=by_version)


def read_accounts(column: str, wanted: Collection[Any]) -> list[AccountStruct]:
    return _read(Account, ("id", *_ACCOUNT_FIELDS), column, wanted)


def read_versions(column: str, wanted: Collection[Any]) -> list[AccountStruct]:
    return _read(AccountVersion, ("account", "id", *_FIELDS), column, wanted)


def _read(model: type[Model], fields: tuple[str, ...], column: str, wanted: Collection[Any]) -> list[AccountStruct]:
    rows = select_rows(model, fields, column, wanted)
    return [
        AccountStruct(platform, source_id, handle_key, aware(seen_at), tuple(profile), origin, version, account)
        for account, version, platform, source_id, handle_key, seen_at, origin, *profile in rows
    ]


def insert_accounts(new: Sequence[AccountStruct]) -> None:
    """Under `StoreState.lock()`. Each gets its key."""
    if not new:
        return
    adapt = time_adapter()
    last = Account.objects.aggregate(last=Max("pk"))["last"] or 0
    copy_rows(Account, _ACCOUNT_FIELDS, [account.row(adapt(account.seen_at)) for account in new])
    keys = Account.objects.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)
    for account, key in zip(new, keys, strict=True):
        account.account = key


def insert_versions(versions: Sequence[AccountStruct]) -> None:
    adapt = time_adapter()
    rows = [(version.account, *version.row(adapt(version.seen_at))) for version in versions]
    copy_rows(AccountVersion, ("account", "id", *_FIELDS), rows)


def update_accounts(changes: Iterable[tuple[AccountStruct, AccountStruct]]) -> None:
    """Takes each account as it is stored and as it should be."""
    rows = {old.account: (old.row(old.seen_at), new.row(new.seen_at)) for old, new in changes if old != new}
    apply_changes(Account, {key: differences(_ACCOUNT_FIELDS, old, new) for key, (old, new) in rows.items()})
