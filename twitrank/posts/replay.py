"""Makes posts and accounts what they would be if the undone imports had never run. Under `StoreState.lock()`."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import reduce

from django.db.models import Exists, F, OuterRef
from msgspec import structs

from twitrank.core.sql import KEYS_A_QUERY, chunks
from twitrank.posts.models import Account, AccountVersion, Post, PostVersion
from twitrank.posts.protection import protected_keys
from twitrank.posts.removal import remove_posts
from twitrank.posts.signals import posts_changing
from twitrank.posts.write_path.account_rows import (
    AccountDirectory,
    AccountStruct,
    by_version,
    insert_accounts,
    insert_versions,
    read_accounts,
    read_versions,
    update_accounts,
)
from twitrank.posts.write_path.bulk import references_to
from twitrank.posts.write_path.merge import clashes, merged
from twitrank.posts.write_path.post_rows import PostStruct, read_post_versions, read_posts
from twitrank.posts.write_path.updates import note_rewritten, update_posts
from twitrank.text.tokens import token_string


@dataclass
class ReplayResult:
    removed: int = 0
    changed: int = 0
    protected: list[PostStruct] = field(default_factory=list)  # left as they were, for a person's work alone
    rebuilt: list[tuple[PostStruct, PostStruct]] = field(default_factory=list)  # before and after


def replay_posts(keys: Sequence[int], undone: Collection[int]) -> ReplayResult:
    """For a few hundred posts."""
    posts_changing.send(Post, keys=keys)
    protected = protected_keys(keys)
    PostVersion.objects.filter(post__in=keys, origin__in=undone).delete()
    versions = defaultdict(list)
    for version in read_post_versions(keys).values():
        versions[version.id].append(version)

    replayed, unwanted, single = ReplayResult(), [], []
    for post in read_posts("id", keys):
        remaining = versions[post.id]
        if post.id in protected and remaining and clashes(post, remaining[0]):
            remaining = [each for each in remaining if not clashes(post, each)]  # its grades are of this text
        elif len({each.origin for each in remaining}) == 1:
            single.append(post.id)
        if remaining:
            replayed.rebuilt.append((post, _fold(post, remaining)))
        elif post.origin in undone and post.id in protected:
            replayed.protected.append(post)
        elif post.origin in undone:
            unwanted.append(post.id)
    PostVersion.objects.filter(post__in=single).delete()
    replayed.changed = update_posts(replayed.rebuilt)
    replayed.removed = remove_posts(unwanted) if unwanted else 0
    return replayed


def _fold(post: PostStruct, versions: Sequence[PostStruct]) -> PostStruct:
    folded = reduce(merged, versions)
    return structs.replace(folded, tokens=token_string(folded.text), deleted=post.deleted)


def replay_accounts(keys: Collection[int], undone: Collection[int]) -> None:
    """An undone record may have been all that joined two accounts, or all that kept them apart."""
    stored, versions = _with_namesakes(keys)
    directory = AccountDirectory()
    members = defaultdict(list)  # of each account, by its first version
    for version in sorted(versions, key=by_version):
        if version.origin not in undone:
            members[directory.add(version, directory.find(version)).version].append(version)
    accounts = directory.created
    left_over = _give_keys(accounts, stored)
    update_accounts((stored[account.account], account) for account in accounts if account.account)
    insert_accounts([account for account in accounts if not account.account])

    for some in chunks(stored, KEYS_A_QUERY):
        AccountVersion.objects.filter(account__in=some).delete()
    for account in accounts:
        _gather_posts(account, members[account.version])
    several = [account for account in accounts if len(members[account.version]) > 1]
    insert_versions([structs.replace(v, account=each.account) for each in several for v in members[each.version]])
    _remove_unused(left_over, undone)


def _with_namesakes(keys: Collection[int]) -> tuple[dict[int, AccountStruct], list[AccountStruct]]:
    """The accounts, with all that ever shared a handle with one of them, and the versions of each."""
    stored: dict[int, AccountStruct] = {}
    versions: list[AccountStruct] = []
    searched = {""}
    while accounts := read_accounts("id", keys):
        stored |= {account.account: account for account in accounts}
        found = read_versions("account_id", keys)
        versioned = {version.account for version in found}
        found += [account for account in accounts if account.account not in versioned]
        versions += found
        handles = {version.handle_key for version in found} - searched
        searched |= handles
        namesakes = read_accounts("handle_key", handles) + read_versions("handle_key", handles)
        keys = {namesake.account for namesake in namesakes} - stored.keys()
    return stored, versions


def _give_keys(accounts: Sequence[AccountStruct], stored: dict[int, AccountStruct]) -> set[int]:
    """Each takes the row with its id, or else the row that it began in, if that is free. Returns the other rows."""
    free = set(stored)
    by_id = {(row.platform, row.source_id): key for key, row in sorted(stored.items(), reverse=True) if row.source_id}
    for account in sorted(accounts, key=lambda account: (account.platform, account.source_id) not in by_id):
        key = by_id.get((account.platform, account.source_id), account.account)
        account.account = key if key in free else 0
        free.discard(key)
    return free


def _gather_posts(account: AccountStruct, versions: Sequence[AccountStruct]) -> None:
    """Posts follow the version of their author that they came with."""
    strays = defaultdict(list)
    for version in versions:
        if version.account != account.account:
            strays[version.account].append(version.version)
    for earlier_account, numbers in strays.items():
        for some in chunks(numbers, KEYS_A_QUERY):
            posts = Post.objects.filter(account=earlier_account, account_version__in=some)
            note_rewritten(list(posts.values_list("pk", flat=True)))
            posts.update(account=account.account)
            post_versions = PostVersion.objects.filter(account=earlier_account, account_version__in=some)
            post_versions.update(account=account.account)


def _remove_unused(keys: Collection[int], undone: Collection[int]) -> None:
    """An account stays while anything points to it, such as a graded post or an admin's choice to follow it."""
    for some in chunks(keys, KEYS_A_QUERY):
        unused = accounts = Account.objects.filter(pk__in=some)
        for rows, name in references_to(Account):
            unused = unused.exclude(Exists(rows.filter(**{name: OuterRef("pk")})))
        unused.delete()
        # One that was merged into another counts as undone too, and as the oldest holder of its handle.
        accounts.exclude(origin__in=undone).update(origin=max(undone), first_version=-F("pk"))
