"""The accounts' half of the write path."""

from collections.abc import Collection, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

from msgspec import structs

from twitrank.platforms.records import AccountRecord, PostRecord
from twitrank.posts.models import AccountVersion, StoreState
from twitrank.posts.write_path.account_rows import (
    HANDLE,
    MAX_KEY,
    PROFILE,
    PROFILE_COUNTS,
    PROFILE_TEXTS,
    AccountDirectory,
    AccountStruct,
    insert_accounts,
    insert_versions,
    read_accounts,
    update_accounts,
)
from twitrank.posts.write_path.bulk import select_rows

_profile_of_account = attrgetter(*PROFILE)
_profile_of_post = attrgetter(
    "author", "author_name", "author_description", "author_verification", "author_location", "author_verified",
    *PROFILE_COUNTS,
)  # fmt: skip
_TEXTS = len(PROFILE_TEXTS)
_NAME, _FOLLOWERS = PROFILE.index("name"), PROFILE.index("followers")


class BatchAuthors:
    """The authors of one batch, each once. They are gathered before the transaction, and written inside it."""

    def __init__(self, origin: int | None) -> None:
        self._origin = origin
        self._authors: dict[tuple[str, str, str], AccountStruct] = {}
        self.accounts: dict[int, AccountStruct] = {}  # once written: their accounts, by key

    def of_post(self, post: PostRecord) -> AccountStruct | None:
        return self._add(post.platform, post.author_id, _profile_of_post(post), post.counts_at or post.created_at)

    def of_account(self, account: AccountRecord, now: datetime) -> None:
        self._add(account.platform, account.id, _profile_of_account(account), now)

    def _add(
        self, platform: str, source_id: str, profile: tuple[Any, ...], when: datetime | None
    ) -> AccountStruct | None:
        profile = (*map(str.strip, profile[:_TEXTS]), *profile[_TEXTS:])
        handle = profile[HANDLE] or ("" if source_id else _in_place_of_handle(profile))
        if not (source_id or handle):
            return None
        key = platform, source_id[:MAX_KEY], handle.lower()[:MAX_KEY]
        if author := self._authors.get(key):
            author.learn(profile, when)
        else:
            author = self._authors[key] = AccountStruct(*key, when, profile, self._origin)
        return author

    def write(self, state: StoreState) -> None:
        """Afterwards each author has its `account` and `version`."""
        authors = list(self._authors.values())
        known = _known_accounts(authors)
        before = [structs.replace(account) for account in known]
        versioned = _having_versions({account.version for account in known})
        directory = AccountDirectory(known)
        accounts, versions = [], []
        for author in authors:
            state.account_versions += 1
            author.version = state.account_versions
            if account := directory.find(author):
                if account.version in versioned:
                    versions.append((account, author))
                elif (account.origin, account.identity) == (author.origin, author.identity):
                    author.version = account.version
                else:
                    versioned.add(account.version)
                    versions += [(account, structs.replace(account)), (account, author)]
            accounts.append(directory.add(author, account))
        insert_accounts(directory.created)
        update_accounts(zip(before, known, strict=True))
        for account, author in [*zip(accounts, authors, strict=True), *versions]:
            author.account = account.account
        insert_versions([version for _, version in versions])
        self.accounts = {account.account: account for account in accounts}


def _in_place_of_handle(profile: tuple[Any, ...]) -> str:
    """Many people share a display name. Those whose followers differ tenfold are at least not one."""
    name, followers = profile[_NAME], profile[_FOLLOWERS]
    return name if not name or followers is None else f"{name} #{len(str(followers))}"


def _known_accounts(authors: Sequence[AccountStruct]) -> list[AccountStruct]:
    by_id = read_accounts("source_id", {author.source_id for author in authors} - {""})
    found = {(account.platform, account.source_id) for account in by_id}
    handles = {author.handle_key for author in authors if (author.platform, author.source_id) not in found} - {""}
    return list({account.account: account for account in (*by_id, *read_accounts("handle_key", handles))}.values())


def _having_versions(first_versions: Collection[int]) -> set[int]:
    return {key for (key,) in select_rows(AccountVersion, ("id",), "id", first_versions)}
