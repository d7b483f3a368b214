"""The accounts' half of the write path."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q

from twitrank.posts.models import Account
from twitrank.posts.record import AccountRecord, PostRecord

_PROFILE = (
    *("handle", "name", "description", "verified", "verification", "location"),
    *("followers", "following", "statuses", "favourites"),
)


def author_of(post: PostRecord) -> AccountRecord:
    return AccountRecord(
        platform=post.platform,
        id=post.author_id,
        handle=post.author or ("" if post.author_id else post.author_name),
        name=post.author_name,
        description=post.author_description,
        verified=post.author_verified,
        verification=post.author_verification,
        location=post.author_location,
        followers=post.followers,
        following=post.following,
        statuses=post.statuses,
        favourites=post.favourites,
    )


def store_accounts(sightings: Sequence[tuple[AccountRecord, datetime | None]]) -> list[Account | None]:
    """The account of each record. A record newer than the stored profile replaces what it knows; others fill gaps."""
    ids = {record.id for record, _ in sightings} - {""}
    handles = {record.handle.lower() for record, _ in sightings} - {""}
    known = list(Account.objects.filter(Q(source_id__in=ids) | Q(handle_key__in=handles)).order_by("pk"))
    by_id = {(account.platform, account.source_id): account for account in known if account.source_id}
    by_handle = {(account.platform, account.handle_key): account for account in known if account.handle_key}
    new, changed, found = [], {}, list[Account | None]()
    for record, seen_at in sightings:
        if not (record.id or record.handle):
            found.append(None)
            continue
        account = by_id.get((record.platform, record.id)) or by_handle.get((record.platform, record.handle.lower()))
        # A handle can pass to somebody else; an id cannot.
        if account is None or (record.id and account.source_id not in ("", record.id)):
            new.append(account := Account(platform=record.platform))
        if _update(account, record, seen_at) and account.pk:
            changed[account.pk] = account
        if account.source_id:
            by_id[account.platform, account.source_id] = account
        if account.handle_key:
            by_handle[account.platform, account.handle_key] = account
        found.append(account)
    Account.objects.bulk_create(new)
    for account in changed.values():
        account.save()
    return found


def _update(account: Account, record: AccountRecord, seen_at: datetime | None) -> bool:
    before = dict(vars(account))
    newer = seen_at is not None and (account.seen_at is None or seen_at > account.seen_at)
    for field in _PROFILE:
        value = getattr(record, field)
        if (
            value not in (None, "")
            and value != getattr(account, field)
            and (newer or getattr(account, field) in (None, ""))
        ):
            setattr(account, field, value)
    account.source_id, account.handle_key = account.source_id or record.id, account.handle.lower()
    differs = before != vars(account)
    if newer and differs:
        account.seen_at = seen_at
    return differs
