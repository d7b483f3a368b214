"""Mastodon JSON: statuses, accounts and search replies. Ids are local to one server, so a post's id is its `uri`."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from twitrank.files.json_values import Json
from twitrank.platforms.api_json import count, dig, iso_time, objects_in, string_in, with_author
from twitrank.platforms.pictures import Picture, pack
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record
from twitrank.text.html_text import HtmlText

_LISTS = ("statuses", "accounts", "ancestors", "descendants")
_NOT_PUBLIC = ("private", "direct")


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
    if body.get("visibility") in _NOT_PUBLIC:
        return Deletion("mastodon", item["uri"])
    content = HtmlText(body["content"])
    card = body.get("card") or {}
    text = _with_warning(body, content)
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
        pictures=_pictures(body),
        card_title=string_in(card, "title"),
        card_description=string_in(card, "description"),
        card_picture=pack(
            [Picture(string_in(card, "image"), string_in(card, "image_description"), False, _is_sensitive(body))]
        ),
    )
    _add_quote(post, body.get("quote"))
    return with_author(post, account(item["account"]))


def _with_warning(status: Json, content: HtmlText) -> str:
    return "\n\n".join(filter(None, [status.get("spoiler_text"), content.text]))


def _is_sensitive(status: Json) -> bool:
    return bool(status.get("sensitive") or status.get("spoiler_text"))


def _pictures(status: Json) -> str:
    """Of a film, `preview_url` is a still. Of a sound it is no more than a cover."""
    return pack(
        Picture(
            url=string_in(media, "url" if media["type"] == "image" else "preview_url"),
            alt=string_in(media, "description"),
            video=media["type"] != "image",
            sensitive=_is_sensitive(status),
        )
        for media in objects_in(status, "media_attachments")
        if media.get("type") in ("image", "video", "gifv")
    )


def _add_quote(post: PostRecord, quote: Any) -> None:
    """Mastodon wraps the status with the state of its author's consent. Other servers give the bare status."""
    quoted = dig(quote, "quoted_status") if dig(quote, "state") == "accepted" else quote
    if string_in(quoted, "uri") and quoted.get("visibility") not in _NOT_PUBLIC:
        post.quote_of, post.quoted_pictures = quoted["uri"], _pictures(quoted)
        post.quoted_author = _handle(quoted["account"]) if string_in(quoted, "account", "acct") else ""
        post.quoted_text = _with_warning(quoted, HtmlText(string_in(quoted, "content")))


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
