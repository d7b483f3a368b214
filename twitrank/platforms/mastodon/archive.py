"""ActivityPub, as in the archive that Mastodon gives an account's owner. Only public posts are read."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

from twitrank.core.translation import gettext
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import count, iso_time, objects_in, string_in
from twitrank.platforms.mastodon.addresses import read_address
from twitrank.platforms.pictures import Picture, pack
from twitrank.platforms.records import AccountRecord, PostRecord, Record
from twitrank.text.html_text import HtmlText

_PUBLIC = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")
_ACTORS = ("Person", "Service", "Organization", "Application", "Group")


def recognises(item: Json) -> bool:
    kind = item.get("type")
    if kind == "OrderedCollection":  # likes and bookmarks list bare addresses; an outbox is searched for its posts
        items = item.get("orderedItems")
        return isinstance(items, list) and not any(isinstance(each, dict) for each in items)
    return (
        (kind in ("Create", "Announce") and "actor" in item)
        or (kind in ("Note", "Question") and "attributedTo" in item)
        or (kind in _ACTORS and "preferredUsername" in item)
    )


def records(item: Json) -> Iterator[Record]:
    if item["type"] in _ACTORS:
        yield _account(item)
    elif item["type"] == "Announce":
        raise ValueError(gettext("it is a boost, of which an archive keeps no text"))
    elif item["type"] != "OrderedCollection":
        yield _post(item.get("object", item))


def _post(note: Json) -> PostRecord:
    audience = note.get("to") or []
    if not any(each in _PUBLIC for each in ([audience] if isinstance(audience, str) else audience)):
        raise ValueError(gettext("it is not public"))
    content = HtmlText(note.get("content") or "")
    text, pictures = "\n\n".join(filter(None, [note.get("summary"), content.text])), _pictures(note)
    if not (text or pictures):
        raise ValueError(gettext("it has no text"))
    _, handle = read_address(note.get("url") or "") or read_address(note["id"]) or ("", "")
    return PostRecord(
        id=note["id"],
        platform="mastodon",
        created_at=iso_time(note.get("published")),
        text=text,
        link=next(iter(content.links), ""),
        author=handle,
        author_id=handle.lower(),
        reposts=_size(note.get("shares")),
        likes=_size(note.get("likes")),
        language=next(iter(note.get("contentMap") or ()), ""),
        reply_to=note.get("inReplyTo") or "",
        pictures=pictures,
        quote_of=string_in(note, "quote") or string_in(note, "quoteUri") or string_in(note, "quoteUrl"),
    )


def _pictures(note: Json) -> str:
    pictures, sensitive = [], bool(note.get("sensitive") or note.get("summary"))
    for media in objects_in(note, "attachment"):
        kind = string_in(media, "mediaType").partition("/")[0]
        url = {"image": string_in(media, "url"), "video": string_in(media, "icon", "url")}.get(kind, "")
        pictures.append(Picture(_on_its_server(url, note["id"]), string_in(media, "name"), kind == "video", sensitive))
    return pack(pictures)


def _on_its_server(url: str, post_id: str) -> str:
    """An archive gives the path of a file within it. By default a server has the same file under /system/."""
    _, folder, path = url.partition("media_attachments/")
    return urljoin(post_id, f"/system/{folder}{path}") if folder and "://" not in url else url


def _size(collection: Any) -> int | None:
    return count(collection.get("totalItems")) if isinstance(collection, dict) else None


def _account(actor: Json) -> AccountRecord:
    handle = f"{actor['preferredUsername']}@{urlsplit(actor['id']).hostname}"
    about = HtmlText(actor.get("summary") or "").text
    return AccountRecord(
        platform="mastodon", id=handle.lower(), handle=handle, name=actor.get("name") or "", description=about
    )
