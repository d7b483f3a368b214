"""The one write path. Posts are keyed on (platform, id), so storing twice changes nothing."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone
from msgspec import structs

from twitrank.posts import index
from twitrank.posts.accounts import author_of, store_accounts
from twitrank.posts.keys import SERIAL_MASK, key_at
from twitrank.posts.merging import changes_from
from twitrank.posts.models import Batch, Import, Post, Tally
from twitrank.posts.record import AccountRecord, Deletion, PostRecord, Record, canonical_id, clean_text, content_id
from twitrank.posts.removal import erase_posts
from twitrank.posts.signals import posts_stored
from twitrank.text.language import guess_language
from twitrank.text.tokens import token_string

BATCH_SIZE = 500
_COPIED = (
    *("platform", "text", "link", "author_location", "followers", "following", "statuses", "favourites"),
    *("reposts", "replies", "likes", "counts_at", "repost_of", "reply_to"),
)


@dataclass
class Stored:
    keys: list[int] = field(default_factory=list)  # one for each PostRecord, in order
    added: int = 0
    updated: int = 0
    erased: int = 0
    accounts: int = 0


def store(records: Iterable[Record], source: Import | None = None) -> Stored:
    """Write records in short transactions, so that a grade never waits long behind them."""
    stored = Stored()
    records = iter(records)
    while batch := [_cleaned(record) for record in islice(records, BATCH_SIZE)]:
        posts = [record for record in batch if isinstance(record, PostRecord)]
        drafts = [_draft(record) for record in posts]
        with transaction.atomic():
            tally = Tally.lock()
            profiles = [(record, timezone.now()) for record in batch if isinstance(record, AccountRecord)]
            stored.accounts += len(profiles)
            accounts = store_accounts([(author_of(r), r.counts_at or r.created_at) for r in posts] + profiles)
            for draft, account in zip(drafts, accounts, strict=False):
                draft.account = account
            _write(drafts, tally, source, stored)
            _erase([record for record in batch if isinstance(record, Deletion)], stored)
    return stored


def _cleaned(record: Any) -> Record:
    return structs.replace(record, **{k: clean_text(v) for k, v in structs.asdict(record).items() if type(v) is str})


def _draft(record: PostRecord) -> Post:
    spelling = record.id or content_id(record)
    source_id = canonical_id(record.platform, spelling)
    return Post(
        source_id=source_id,
        spelling="" if spelling == source_id else spelling,
        created_at=record.created_at or timezone.now(),
        dated=record.created_at is not None,
        tokens=token_string(record.text),
        language=guess_language(record.text, record.language),
        **{name: getattr(record, name) for name in _COPIED},
    )


def _entry(post: Post) -> index.Entry:
    return index.Entry(post.pk, post.tokens, post.platform, post.language)


def _new_key(post: Post, tally: Tally) -> int:
    tally.serial += 1
    return key_at(post.created_at) | tally.serial & SERIAL_MASK


def _write(drafts: Sequence[Post], tally: Tally, source: Import | None, stored: Stored) -> None:
    if not drafts:
        return
    known = {(p.platform, p.source_id): p for p in Post.objects.filter(source_id__in={d.source_id for d in drafts})}
    new: dict[tuple[str, str], Post] = {}
    seen, rewritten, undo = [], [], {}
    for draft in drafts:
        identity = draft.platform, draft.source_id
        if post := known.get(identity):
            if changes := changes_from(post, draft):
                before = {name: getattr(post, name) for name in changes}
                _update(post, changes, tally)
                stored.updated += 1
                undo[post.pk] = {n: [before[n], changes[n]] for n in changes if n not in ("text", "tokens")}
                if changes.keys() & {"text", "dated"}:
                    rewritten.append(post.pk)
            seen.append(post.pk)
        elif post := new.get(identity):
            vars(post).update(changes_from(post, draft))
        else:
            new[identity] = draft
    for post in new.values():
        post.pk = _new_key(post, tally)
    Post.objects.bulk_create(new.values())
    index.backend().add([_entry(post) for post in new.values()])
    tally.posts += len(new)
    tally.save()

    added = [post.pk for post in new.values()]
    known |= new
    stored.keys += [known[draft.platform, draft.source_id].pk for draft in drafts]
    stored.added += len(added)
    batch = Batch.objects.create(
        source=source,
        newest_key=max(added + rewritten, default=0),
        added=Batch.pack(added),
        rewritten=Batch.pack(rewritten),
        seen=Batch.pack(seen),
        changes=json.loads(json.dumps(undo, cls=DjangoJSONEncoder)) if source else {},
    )
    if added or rewritten:
        transaction.on_commit(lambda: posts_stored.send(Post, batch=batch))


def _update(post: Post, changes: dict[str, Any], tally: Tally) -> None:
    before = _entry(post)
    vars(post).update(changes)
    if "dated" in changes:
        # The key holds the time, so the post moves, with all that points to it.
        post.pk = changes["id"] = _new_key(post, tally)
        for relation in Post._meta.get_fields(include_hidden=True):
            if relation.auto_created and not relation.concrete and not relation.many_to_many:
                name = relation.remote_field.name
                relation.related_model._base_manager.filter(**{name: before.key}).update(**{name: post.pk})
    Post.objects.filter(pk=before.key).update(**changes)
    changes.pop("id", None)
    if before != _entry(post):
        index.backend().remove([before])
        index.backend().add([_entry(post)])


def _erase(deletions: Sequence[Deletion], stored: Stored) -> None:
    wanted = {(deletion.platform, canonical_id(deletion.platform, deletion.id)) for deletion in deletions}
    posts = Post.objects.filter(source_id__in={post_id for _, post_id in wanted}, deleted=False)
    if keys := [post.pk for post in posts if (post.platform, post.source_id) in wanted]:
        erase_posts(keys)
        stored.erased += len(keys)
