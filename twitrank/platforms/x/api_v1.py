"""Twitter API v1.1 JSON. X's archives and its web app's `legacy` objects use the same names."""

from collections.abc import Iterator
from typing import Any

from twitrank.files import dates, values
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import dig, objects_in, string_in, with_author
from twitrank.platforms.formats import repost_text
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record
from twitrank.platforms.x import attachments
from twitrank.platforms.x.addresses import POST_OR_MEDIA, read_address
from twitrank.platforms.x.ids import time_of_id
from twitrank.platforms.x.repairs import is_notable, unescape

_STREAM_NOTICES = {"delete", "limit", "warning", "scrub_geo", "status_withheld", "user_withheld", "disconnect"}


def recognises(item: Json) -> bool:
    if "id_str" in item and "rawContent" not in item:
        if "text" in item or "full_text" in item:
            return isinstance(item.get("user"), dict) or isinstance(item.get("entities"), dict)
        return "screen_name" in item
    return len(item) == 1 and all(key in _STREAM_NOTICES and isinstance(item[key], dict) for key in item)


def records(item: Json) -> Iterator[Record]:
    if "id_str" not in item:
        if deleted := item.get("delete", {}).get("status"):
            yield Deletion("x", deleted["id_str"])
    elif "text" in item or "full_text" in item:
        yield with_author(post(item), account(item.get("user") or {}))
    else:
        yield account(item)


def count(value: Any) -> int | None:
    """Archives write numbers as strings, and the oldest posts have "100+"."""
    return None if value is None else values.parse_count(str(value))


def account(user: Json) -> AccountRecord:
    kind = (user.get("verified_type") or "").lower()
    return AccountRecord(
        platform="x",
        id=user.get("id_str", ""),
        handle=user.get("screen_name") or "",
        name=user.get("name") or "",
        description=unescape(user.get("description") or ""),
        verified=is_notable(user.get("verified"), kind),
        verification=kind if kind in ("business", "government") else "",
        location=user.get("location") or "",
        followers=count(user.get("followers_count")),
        following=count(user.get("friends_count")),
        statuses=count(user.get("statuses_count")),
        favourites=count(user.get("favourites_count")),
    )


def post(status: Json) -> PostRecord:
    """The post without its author."""
    text, link = _text_and_link(status)
    original = status.get("retweeted_status")
    if original:  # the outer text is cut even where `truncated` is false, and the outer likes are always 0
        whole, link = _text_and_link(original)
        text = repost_text(text, (original.get("user") or {}).get("screen_name", ""), whole)
    counted = original or status
    read = PostRecord(
        id=status["id_str"],
        platform="x",
        created_at=dates.parse_time(status.get("created_at") or "") or time_of_id(status["id_str"]),
        text=text,
        link=link,
        reposts=count(counted.get("retweet_count")),
        replies=count(counted.get("reply_count")),
        likes=count(counted.get("favorite_count")),
        language=status.get("lang") or "",
        repost_of=original["id_str"] if original else "",
        reply_to=status.get("in_reply_to_status_id_str") or "",
        pictures=_pictures(counted),
    )
    attachments.add_card(read, counted.get("card") or _unwound(counted, link), counted)
    _add_quote(read, counted)
    return read


def _pictures(status: Json) -> str:
    """`entities` has only the first."""
    body = status.get("extended_tweet") or status
    media = objects_in(body, "extended_entities", "media") or objects_in(body, "entities", "media")
    return attachments.pictures(media, status) if media else ""


def _urls(status: Json) -> list[Json]:
    return objects_in(status.get("extended_tweet") or status, "entities", "urls")


def _unwound(status: Json, link: str) -> Json | None:
    return next((url["unwound"] for url in _urls(status) if dig(url, "unwound", "url") == link), None) if link else None


def _add_quote(post: PostRecord, status: Json) -> None:
    quoted = status.get("quoted_status")
    post.quote_of = string_in(quoted, "id_str") or string_in(status, "quoted_status_id_str")
    if not (post.quote_of or "is_quote_status" in status):  # an archive has only the link, which X shows as a quote
        links = (string_in(url, "expanded_url") for url in reversed(_urls(status)))
        linked = (found[0] for link in links if (found := read_address(link)))
        post.quote_of = next((each for each in linked if each != status["id_str"]), "")
    if isinstance(quoted, dict) and not dig(quoted, "user", "protected"):
        post.quoted_author = string_in(quoted, "user", "screen_name")
        post.quoted_text, post.quoted_pictures = _text_and_link(quoted)[0], _pictures(quoted)


def _text_and_link(status: Json) -> tuple[str, str]:
    body = status.get("extended_tweet") or status
    text = body.get("note_text") or unescape(body.get("full_text") or body.get("text") or "")
    urls = (body.get("entities") or {}).get("urls") or ()
    links = ((url.get("unwound") or {}).get("url") or url.get("expanded_url") or url.get("url") for url in urls)
    return text, next((link for link in links if link and not POST_OR_MEDIA.match(link)), "")
