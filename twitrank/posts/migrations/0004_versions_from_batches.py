"""Turns the batches' record of changes, `{"posts" | "accounts": {key: {field: [before, after]}}}`, into versions.

A row is wound back through the changes that it still holds. Each import or fetch that brought it gets that first state
as a version, and each change becomes a version that knows only what it changed.
"""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import migrations
from django.db.models import F, Max
from django.utils.dateparse import parse_datetime

SERIAL_BITS = 31
TIMES = ("created_at", "counts_at", "seen_at")
NO_COUNTS = dict.fromkeys(("followers", "following", "statuses", "favourites"))
UNKNOWN_POST = {
    **NO_COUNTS,
    **dict.fromkeys(("account_id", "reposts", "replies", "likes")),
    **dict.fromkeys(("link", "author_location", "repost_of", "reply_to"), ""),
    "dated": False,
}
UNKNOWN_ACCOUNT = {
    **NO_COUNTS,
    **dict.fromkeys(("name", "description", "verification", "location"), ""),
    "verified": None,
}

Row = dict[str, Any]
Writes = list[tuple[int | None, str]]  # the import, or None for a fetch, and its changes as JSON, which takes less room


def chunks(items: Iterable[int]) -> Iterator[list[int]]:
    items = iter(items)
    while chunk := list(islice(items, 500)):
        yield chunk


def unpack(packed: Any) -> list[int]:
    return array("q", bytes(packed)).tolist()


def convert(apps: Any, editor: Any) -> None:
    models = {name: apps.get_model("posts", name) for name in ("Import", "Batch", "Post", "Account")}
    models["Import"].objects.update(undo_started_at=F("undone_at"))
    models["Account"].objects.update(first_version=F("pk"))
    undone = set(models["Import"].objects.exclude(undone_at=None).values_list("pk", flat=True))
    post_writes, account_writes = read_batches(models["Batch"], models["Post"], models["Account"], undone)
    add_post_versions(models["Post"], apps.get_model("posts", "PostVersion"), post_writes)
    add_account_versions(apps, account_writes, undone)


def read_batches(Batch: Any, Post: Any, Account: Any, undone: set[int]) -> tuple[dict[int, Writes], dict[int, Writes]]:
    """Gives posts and accounts their origins, and returns the later writes to each."""
    post_writes: dict[int, Writes] = defaultdict(list)
    account_writes: dict[int, Writes] = defaultdict(list)
    # A post that was dated later left its first key, of which only the second is known.
    vacated = defaultdict(list)
    for batch in Batch.objects.order_by("pk").iterator(chunk_size=20):
        origin, added, seen = batch.source_id, unpack(batch.added), unpack(batch.seen)
        present = set(Post.objects.filter(pk__in=added + seen).values_list("pk", flat=True))
        for adds, keys in ((True, added), (False, seen)):
            for second in {key >> SERIAL_BITS for key in keys if key not in present}:
                vacated[second].append((batch.stored_at, origin, adds))
        if origin:
            Post.objects.filter(pk__in=added).update(origin=origin)
        if new_accounts := batch.changes.get("new_accounts"):
            Account.objects.filter(pk__range=(new_accounts[0], new_accounts[-1])).update(origin=origin)
        for key in present.intersection(seen):
            changes = batch.changes.get("posts", {}).get(str(key), {})
            if "dated" in changes and (first_stored := parse_datetime(changes["created_at"][0])):
                earlier = [write for write in vacated[int(first_stored.timestamp())] if write[0] >= first_stored]
                Post.objects.filter(pk=key).update(origin=next((by for _, by, adds in earlier if adds), None))
                post_writes[key] += [(by, "{}") for _, by, adds in earlier if not adds and by not in undone]
            if origin not in undone:
                post_writes[key].append((origin, json.dumps(changes)))
        if origin not in undone:
            for key, changes in batch.changes.get("accounts", {}).items():
                account_writes[int(key)].append((origin, json.dumps(changes)))
    return post_writes, account_writes


def wind_back(row: Row, writes: Writes) -> list[tuple[int | None, Row]]:
    """Leaves the row in its first state, and returns what each write then set, oldest first."""
    steps = []
    for origin, changes in reversed(writes):
        step = {}
        for name, (before, after) in json.loads(changes).items():
            name = "account_id" if name == "account" else name
            if name in TIMES:
                before, after = (time and parse_datetime(time) for time in (before, after))
            if name == "text":  # the place and the mark of the cut, and the whole text's length
                if after != len(row["text"]):
                    continue
                before, after = row["text"][: before[0]] + before[1], row["text"]
            if row[name] == after:
                step[name], row[name] = after, before
        if step:
            steps.append((origin, step))
    return steps[::-1]


def add_post_versions(Post: Any, PostVersion: Any, writes: dict[int, Writes]) -> None:
    for keys in chunks(writes):
        versions = []
        for row in Post.objects.filter(pk__in=keys).values():
            row["post_id"] = key = row.pop("id")
            origins = dict.fromkeys([row.pop("origin_id"), *(origin for origin, _ in writes[key])])
            if len(origins) == 1:
                continue
            del row["tokens"]
            steps = [] if row["deleted"] else wind_back(row, writes[key])
            versions += [PostVersion(**row, origin_id=origin) for origin in origins]
            for origin, step in steps:
                row["counts_at"] = step.get("counts_at", row["counts_at"])
                versions.append(PostVersion(**row | UNKNOWN_POST | step, origin_id=origin))
        PostVersion.objects.bulk_create(versions, batch_size=500)


def add_account_versions(apps: Any, writes: dict[int, Writes], undone: set[int]) -> None:
    Account, AccountVersion = apps.get_model("posts", "Account"), apps.get_model("posts", "AccountVersion")
    for name in ("Post", "PostVersion"):
        with_author = apps.get_model("posts", name).objects.exclude(account=None)
        for key, origin, first in with_author.values_list("account", "origin", "account__origin").distinct().iterator():
            if origin != first and origin not in undone:
                writes[key].append((origin, "{}"))
    last = Account.objects.aggregate(last=Max("pk"))["last"] or 0
    for keys in chunks(writes):
        versions = []
        for row in Account.objects.filter(pk__in=keys).values():
            row["account_id"] = key = row.pop("id")
            first_version, first_origin = row.pop("first_version"), row.pop("origin_id")
            steps = wind_back(row, writes[key])
            versions.append(AccountVersion(**row, pk=first_version, origin_id=first_origin))
            later = [row | {"origin_id": origin} for origin in dict(writes[key]) if origin != first_origin]
            for origin, step in steps:
                row["seen_at"] = row["seen_at"] and row["seen_at"] + timedelta(microseconds=1)  # so that it wins
                row |= step
                later.append(row | UNKNOWN_ACCOUNT | step | {"origin_id": origin})
            versions += [AccountVersion(**version, pk=pk) for pk, version in enumerate(later, last + 1)]
            last += len(later)
        AccountVersion.objects.bulk_create(versions, batch_size=500)
    apps.get_model("posts", "Tally").objects.update(account_versions=last)


class Migration(migrations.Migration):
    dependencies = [("posts", "0003_versions")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
