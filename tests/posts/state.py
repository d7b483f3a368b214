"""The stored posts and accounts, without the numbers that only say in which order they came."""

from collections import Counter

from twitrank.posts import index
from twitrank.posts.keys import SERIAL_MASK, key_at
from twitrank.posts.models import Account, Post, StoreState, Tombstone

_SERIALS = ("id", "account_id", "origin_id", "account_version", "first_version")


def _fields(row, without=()):
    return tuple(sorted((name, value) for name, value in row.items() if name not in (*_SERIALS, *without)))


def site_state(words=()):
    accounts = {row["id"]: _fields(row) for row in Account.objects.values()}
    rows = list(Post.objects.values())
    assert all(row["id"] & ~SERIAL_MASK == key_at(row["created_at"]) for row in rows)
    assert StoreState.current().posts == len(rows)
    names = {row["id"]: (row["platform"], row["source_id"]) for row in rows}
    posts = {
        names[row["id"]]: (_fields(row, () if row["dated"] else ["created_at"]), accounts.get(row["account_id"]))
        for row in rows
    }
    found = {word: sorted(names[key] for key in index.find([word])) for word in words}
    return {"posts": posts, "accounts": Counter(accounts.values()), "found": found}


def empty_the_site():
    for model in (Post, Account, StoreState, Tombstone):
        model.objects.all().delete()
    index.backend().rebuild([])
