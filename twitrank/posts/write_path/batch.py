"""One batch of records: prepared when it is made, and written in one transaction."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone
from msgspec import structs

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record
from twitrank.platforms.registry import platform_for
from twitrank.posts import index
from twitrank.posts.erasure import BLANK, erase_deleted_among, follow_deletions
from twitrank.posts.keys import SERIAL_MASK, key_at
from twitrank.posts.models import Batch, Import, Post, PostVersion, StoreState
from twitrank.posts.replay import replay_accounts, replay_posts
from twitrank.posts.write_path.account_rows import AccountStruct
from twitrank.posts.write_path.authors import BatchAuthors
from twitrank.posts.write_path.bulk import copy_rows, time_adapter
from twitrank.posts.write_path.merge import clashes, conflicts, merged
from twitrank.posts.write_path.post_rows import FIELDS, PostStruct, insert_post_versions, read_posts
from twitrank.posts.write_path.twins import adopt_other_ids, share_platforms
from twitrank.posts.write_path.updates import update_posts

Identity = tuple[str, str]


@dataclass
class StoreResult:
    keys: list[int] = field(default_factory=list)  # one for each PostRecord, in order
    added_keys: list[int] = field(default_factory=list)
    updated: int = 0
    clashes: int = 0  # records whose id belongs to a post with another text
    conflicts: int = 0  # records that give a known post another author, time or link
    conflicts_with: set[int] = field(default_factory=set)  # the imports that brought those posts, in either case
    erased: int = 0
    accounts: int = 0

    @property
    def added(self) -> int:
        return len(self.added_keys)


class BatchWrite:
    def __init__(self, records: Sequence[Record], source: Import | None) -> None:
        now, self._adapt, self._index = timezone.now(), time_adapter(), index.backend()
        self._origin = source.pk if source else None
        self._batch_authors = BatchAuthors(self._origin)
        posts = [record for record in records if type(record) is PostRecord]
        self._incoming = [PostStruct.of_record(record, now, self._origin) for record in posts]
        self._prepared = [self._prepare(row) for row in self._incoming]
        self._authors = [self._batch_authors.of_post(record) for record in posts]
        self._deletions = [record for record in records if type(record) is Deletion]
        self._undone: Collection[int] = ()
        self._added: Batch | None = None
        self.stored = StoreResult()
        for record in records:
            if type(record) is AccountRecord:
                self._batch_authors.of_account(record, now)
                self.stored.accounts += 1

    def _prepare(self, post: PostStruct) -> tuple[tuple[Any, ...], str]:
        return post.row_after_keys(self._adapt), self._index.document(post.tokens, post.platform, post.language)

    def run(self, before_insert: Callable[[], None] | None = None) -> Batch | None:
        """In a transaction. Returns the batch of the posts that were added, for the caller to announce."""
        state, self._undone = StoreState.lock(), Import.undone_ids()
        if self._origin in self._undone:
            raise UserError(gettext("This import is being undone."))
        self._batch_authors.write(state)
        posts = self._write_posts(state, before_insert)
        state.save()
        self._take_over_leftovers(posts)
        for row in self._incoming:
            row.id = posts[row.identity].id
        self.stored.keys = [row.id for row in self._incoming]
        self.stored.erased = erase_deleted_among(self._incoming)
        if self._deletions:
            self.stored.erased += follow_deletions(self._deletions)
        return self._added

    def _write_posts(self, state: StoreState, before_insert: Callable[[], None] | None) -> dict[Identity, PostStruct]:
        """Returns the posts as they are afterwards."""
        known = {post.identity: post for post in read_posts("source_id", {row.source_id for row in self._incoming})}
        self._find_twins(known)
        posts: dict[Identity, PostStruct] = {}
        new_rows, seen_again = {}, []
        for row, author, values in zip(self._incoming, self._authors, self._prepared, strict=True):
            if author:
                row.account, row.account_version = author.account, author.version
            identity = row.identity
            if earlier := posts.get(identity) or known.get(identity):
                self._count_disagreement(earlier, row, author)
                posts[identity] = merged(earlier, row)
                if identity in known:
                    seen_again.append((known[identity], row))
                else:
                    new_rows[identity] = self._prepare(posts[identity])
            else:
                posts[identity], new_rows[identity] = row, values
        if before_insert:
            before_insert()
        self._insert([(posts[identity], *values) for identity, values in new_rows.items()], state)
        if seen_again:
            self._add_versions(seen_again)
            self.stored.updated = update_posts((known[each], post) for each, post in posts.items() if each in known)
        return posts

    def _find_twins(self, known: dict[Identity, PostStruct]) -> None:
        changed = list(share_platforms(self._incoming, known))
        # A fetched post keeps the id by which word of its deletion will come.
        if self._origin and any(platform_for(name).other_id for name in {row.platform for row in self._incoming}):
            accounts = [author and self._batch_authors.accounts[author.account] for author in self._authors]
            changed += adopt_other_ids(self._incoming, accounts, known)
        for place in changed:
            self._prepared[place] = self._prepare(self._incoming[place])

    def _insert(self, new: Sequence[tuple[PostStruct, tuple[Any, ...], str]], state: StoreState) -> None:
        for post, _, _ in new:
            state.serial += 1
            post.id = key_at(post.created_at) | state.serial & SERIAL_MASK
        state.posts += len(new)
        copy_rows(Post, FIELDS, [post.keys() + values for post, values, _ in new])
        keys = self.stored.added_keys = [post.id for post, _, _ in new]
        if keys:
            self._added = Batch.objects.create(source_id=self._origin, newest_key=max(keys), added=Batch.pack(keys))
        # Last, since any insert after it would make FTS5 write now what it otherwise writes in the commit.
        self._index.add_documents([(post.id, document) for post, _, document in new])

    def _add_versions(self, seen_again: Sequence[tuple[PostStruct, PostStruct]]) -> None:
        keys = {post.id for post, _ in seen_again}
        versioned = set(PostVersion.objects.filter(post__in=keys).values_list("post", flat=True))
        versions = []
        for post, later in seen_again:
            if post.id not in versioned and post.origin != later.origin:
                versioned.add(post.id)
                versions.append(post)
            if post.id in versioned:
                erased = BLANK | {"deleted": True} if post.deleted else {}
                versions.append(structs.replace(later, id=post.id, **erased))
        insert_post_versions(versions)

    def _count_disagreement(self, post: PostStruct, later: PostStruct, author: AccountStruct | None) -> None:
        clash = clashes(post, later)
        if post.deleted or (post.origin in self._undone and not clash):
            return
        other_handle = author and author.handle_key not in ("", self._batch_authors.accounts[author.account].handle_key)
        if clash or other_handle or conflicts(post, later):
            if clash:
                self.stored.clashes += 1
            else:
                self.stored.conflicts += 1
            if post.origin and post.origin != self._origin and post.origin not in self._undone:
                self.stored.conflicts_with.add(post.origin)

    def _take_over_leftovers(self, posts: dict[Identity, PostStruct]) -> None:
        """What an undo had to leave, for the sake of a grade, takes the values of the next record that brings it."""
        if not self._undone:
            return
        accounts = {key for key, account in self._batch_authors.accounts.items() if account.origin in self._undone}
        if keys := [post.id for post in posts.values() if post.origin in self._undone]:
            for old, new in replay_posts(keys, self._undone).rebuilt:
                posts[new.identity] = new
                if old.account:
                    accounts.add(old.account)
        if accounts:
            replay_accounts(accounts, self._undone)
