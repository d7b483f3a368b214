"""The accounts' half of the write path."""

from collections.abc import Sequence
from datetime import datetime
from itertools import compress
from operator import attrgetter, ne
from typing import Any

from django.db.models import Max
from msgspec import Struct

from twitrank.posts.bulk import apply_changes, aware, copy_rows, select_rows, time_adapter
from twitrank.posts.models import Account
from twitrank.posts.record import AccountRecord, PostRecord

PROFILE = (
    *("handle", "name", "description", "verification", "location"),
    *("verified", "followers", "following", "statuses", "favourites"),
)
_FIELDS = ("platform", "source_id", "handle_key", "seen_at", *PROFILE)
_UNKNOWN = (None, "")
_MAX_KEY = 500  # PostgreSQL cannot index much more

_profile_of_account = attrgetter(*PROFILE)
_profile_of_post = attrgetter(
    *("author", "author_name", "author_description", "author_verification", "author_location"),
    "author_verified",
    *PROFILE[6:],
)

Changes = dict[int, dict[str, tuple[Any, Any]]]  # key -> field -> (before, after)


class Author(Struct, gc=False):
    """An account as the write path holds it."""

    platform: str
    source_id: str
    handle_key: str
    seen_at: datetime | None
    profile: tuple[Any, ...]
    id: int = 0

    def learn(self, profile: tuple[Any, ...], seen_at: datetime | None) -> None:
        """A newer profile replaces what it knows, and any other fills gaps."""
        newer = seen_at is not None and (self.seen_at is None or seen_at > self.seen_at)
        if newer:
            self.seen_at = seen_at
        if profile != self.profile:
            first, second = (profile, self.profile) if newer else (self.profile, profile)
            self.profile = tuple([b if a in _UNKNOWN else a for a, b in zip(first, second, strict=True)])
            self.handle_key = self.profile[0].lower()[:_MAX_KEY]

    def values(self) -> tuple[Any, ...]:
        return self.platform, self.source_id, self.handle_key, self.seen_at, *self.profile


class Sightings:
    """The authors of one batch, each once. They are gathered before the transaction, and written inside it."""

    def __init__(self) -> None:
        self._authors: dict[tuple[str, str, str], Author] = {}
        self.added: list[int] = []
        self.changes: Changes = {}

    def of_post(self, post: PostRecord) -> Author | None:
        profile = _profile_of_post(post)
        if not (post.author or post.author_id):
            profile = (post.author_name, *profile[1:])
        return self._sight(post.platform, post.author_id, profile, post.counts_at or post.created_at)

    def of_account(self, account: AccountRecord, now: datetime) -> None:
        self._sight(account.platform, account.id, _profile_of_account(account), now)

    def _sight(self, platform: str, source_id: str, profile: tuple[Any, ...], when: datetime | None) -> Author | None:
        profile = (*map(str.strip, profile[:5]), *profile[5:])
        if not (source_id or profile[0]):
            return None
        key = platform, source_id[:_MAX_KEY], profile[0].lower()[:_MAX_KEY]
        if author := self._authors.get(key):
            author.learn(profile, when)
        else:
            author = self._authors[key] = Author(*key, when, profile)
        return author

    def write(self) -> None:
        """Afterwards each author has the `id` of its account."""
        authors = list(self._authors.values())
        known = _known_accounts(authors)
        before = {account.id: account.values() for account in known}
        by_id = {(account.platform, account.source_id): account for account in known if account.source_id}
        by_handle = {(account.platform, account.handle_key): account for account in known if account.handle_key}
        new, stored_as = [], []
        for author in authors:
            platform = author.platform
            account = by_id.get((platform, author.source_id)) or by_handle.get((platform, author.handle_key))
            # A handle can pass to somebody else; an id cannot.
            if account is None or (author.source_id and account.source_id not in ("", author.source_id)):
                new.append(account := author)
            else:
                account.source_id = account.source_id or author.source_id
                account.learn(author.profile, author.seen_at)
            if account.source_id:
                by_id[platform, account.source_id] = account
            if account.handle_key:
                by_handle[platform, account.handle_key] = account
            stored_as.append(account)
        self._insert(new)
        for author, account in zip(authors, stored_as, strict=True):
            author.id = account.id
        for account in known:
            if (after := account.values()) != (earlier := before[account.id]):
                places = compress(range(len(_FIELDS)), map(ne, earlier, after))
                self.changes[account.id] = {_FIELDS[place]: (earlier[place], after[place]) for place in places}
        apply_changes(Account, {key: {n: now for n, (_, now) in each.items()} for key, each in self.changes.items()})

    def _insert(self, new: Sequence[Author]) -> None:
        if not new:
            return
        adapt = time_adapter()
        last = Account.objects.aggregate(last=Max("pk"))["last"] or 0
        copy_rows(
            Account, _FIELDS, [(a.platform, a.source_id, a.handle_key, adapt(a.seen_at), *a.profile) for a in new]
        )
        # Writers hold the tally's lock, so the keys after the last are these rows', in order.
        self.added = list(Account.objects.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))
        for author, key in zip(new, self.added, strict=True):
            author.id = key


def _known_accounts(authors: Sequence[Author]) -> list[Author]:
    columns = ("id", *_FIELDS)
    rows = select_rows(Account, columns, "source_id", {author.source_id for author in authors} - {""})
    found = {(row[1], row[2]) for row in rows}
    handles = {author.handle_key for author in authors if (author.platform, author.source_id) not in found} - {""}
    by_key = {row[0]: row for row in (*rows, *select_rows(Account, columns, "handle_key", handles))}
    return [Author(row[1], row[2], row[3], aware(row[4]), row[5:], key) for key, row in sorted(by_key.items())]
