"""Mastodon JSON: statuses, accounts and search replies. Ids are local to one server, so a post's id is its `uri`."""

from collections.abc import Iterator
from datetime import datetime
from urllib.parse import urlsplit

from twitrank.files.json_values import Json
from twitrank.platforms.api_json import count, iso_time, with_author
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record
from twitrank.text.html_text import HtmlText

_LISTS = ("statuses", "accounts", "ancestors", "descendants")


def recognises(item: Json) -> bool:
    return (
        ("uri" in item and "content" in item and isinstance(item.get("account"), dict))
        or ("acct" in item and "username" in item)
        or item.keys() >= {"accounts", "statuses", "hashtags"}
        or item.keys() >= {"ancestors", "descendants"}
    )


def records(item: Json, counts_at: datetime | None = None) -> Iterator[Record]:
    """A status for followers only, or a direct message, comes as a Deletion: its text is never kept."""
    if "content" in item:
        yield status(item, counts_at)
    elif "acct" in item:
        yield account(item)
    else:
        for key in _LISTS:
            for each in item.get(key, ()):
                yield from records(each, counts_at)


def status(item: Json, counts_at: datetime | None = None) -> PostRecord | Deletion:
    body = item.get("reblog") or item  # a boost has no text or counts of its own
    if body.get("visibility") in ("private", "direct"):
        return Deletion("mastodon", item["uri"])
    content = HtmlText(body["content"])
    card = body.get("card") or {}
    text = "\n\n".join(filter(None, [body.get("spoiler_text"), content.text]))
    post = PostRecord(
        id=item["uri"],
        platform="mastodon",
        created_at=iso_time(item.get("created_at")),
        text=text if body is item else f"RT @{_handle(body['account'])}: {text}",
        link=card.get("url") or next(iter(content.links), ""),
        reposts=count(body.get("reblogs_count")),
        replies=count(body.get("replies_count")),
        likes=count(body.get("favourites_count")),
        language=body.get("language") or "",
        repost_of="" if body is item else body["uri"],
        reply_to=str(item.get("in_reply_to_id") or ""),  # the server's own id: a status lacks its parent's uri
        counts_at=counts_at,
    )
    return with_author(post, account(item["account"]))


def account(item: Json) -> AccountRecord:
    """Mastodon has no badge. The nearest thing is a profile link whose site links back."""
    proven = [HtmlText(field["value"]).text for field in item.get("fields") or () if field.get("verified_at")]
    return AccountRecord(
        platform="mastodon",
        id=_handle(item).lower(),  # the one name that every server and version agrees on
        handle=_handle(item),
        name=item.get("display_name") or "",
        description=HtmlText(item.get("note") or "").text,
        verified=bool(proven),
        verification=" ".join(proven),
        followers=count(item.get("followers_count")),
        following=count(item.get("following_count")),
        statuses=count(item.get("statuses_count")),
    )


def _handle(item: Json) -> str:
    """`acct` leaves out the domain for the answering server's own accounts."""
    acct, host = item["acct"], urlsplit(item.get("url") or "").hostname
    return acct if "@" in acct or not host else f"{acct}@{host}"
