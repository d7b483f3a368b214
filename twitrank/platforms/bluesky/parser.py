"""Bluesky JSON: post views, feeds, threads, repository records, profiles, and Jetstream events (v1 and v2).

Any program can write a post's record, so every part of one but its text is taken only where it has the right shape.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from twitrank.core.translation import gettext
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import count, dig, iso_time, objects_in, string_in, with_author
from twitrank.platforms.bluesky import embeds
from twitrank.platforms.bluesky.addresses import did_of
from twitrank.platforms.bluesky.labels import has_sensitive_pictures, is_moderated, is_withheld
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record

POSTS = "app.bsky.feed.post"

_LISTS = ("posts", "feed", "actors", "profiles", "follows", "followers", "records")


def recognises(item: Json) -> bool:
    if str(item.get("did", "")).startswith("did:"):
        return "handle" in item or "kind" in item or "seq" in item
    if str(item.get("uri", "")).startswith("at://") and any(
        isinstance(item.get(key), dict) for key in ("record", "value")
    ):
        return True
    inner = [item.get("payload"), item.get("post"), item.get("thread")]
    inner += [item[key][0] for key in _LISTS if isinstance(item.get(key), list) and item[key]]
    return any(isinstance(each, dict) and recognises(each) for each in inner)


def records(item: Json, counts_at: datetime | None = None) -> Iterator[Record]:
    """A reposted post comes under its own author. Likes, follows and other events yield nothing."""
    if "payload" in item or "time_us" in item or "seq" in item:
        yield from _event(item.get("payload", item))
    elif "handle" in item:
        yield account(item)
    elif "record" in item or "value" in item:
        if f"/{POSTS}/" in item["uri"]:
            yield Deletion("bluesky", item["uri"]) if is_moderated(item) else post(item, counts_at)
    else:
        inner = [item.get(key) for key in ("thread", "parent", "post")]
        inner += [each for key in (*_LISTS, "replies") for each in item.get(key) or ()]
        for each in filter(None, inner):
            yield from records(each, counts_at)


def account(profile: Json) -> AccountRecord:
    status = dig(profile, "verification", "verifiedStatus")
    # A post's own short view of its author has no counts, and there a missing block says nothing.
    known = status is not None or "followersCount" in profile
    return AccountRecord(
        platform="bluesky",
        id=profile["did"],
        handle="" if profile.get("handle") == "handle.invalid" else profile.get("handle", ""),
        name=profile.get("displayName") or "",
        description=profile.get("description") or "",
        verified=status == "valid" if known else None,
        followers=count(profile.get("followersCount")),
        following=count(profile.get("followsCount")),
        statuses=count(profile.get("postsCount")),
    )


def _event(event: Json) -> Iterator[Record]:
    commit = event.get("commit", event)  # v1 nests what v2 has flat
    if commit.get("collection") != POSTS:
        return
    uri = f"at://{event['did']}/{POSTS}/{commit['rkey']}"
    if commit["operation"] == "delete" or is_moderated(commit):
        yield Deletion("bluesky", uri)
    else:
        seen = datetime.fromtimestamp(event["time_us"] / 1e6, UTC) if "time_us" in event else iso_time(event["time"])
        yield _post(uri, commit, seen)


def post(view: Json, counts_at: datetime | None = None) -> PostRecord:
    read = _post(view["uri"], view, _time(string_in(view, "indexedAt")))
    read.reposts, read.replies, read.likes = (count(view.get(f"{kind}Count")) for kind in ("repost", "reply", "like"))
    read.counts_at = counts_at
    return with_author(read, account(view["author"])) if "author" in view else read


def _post(uri: str, view: Json, seen: datetime | None) -> PostRecord:
    record = view.get("record") or view["value"]
    text = record.get("text", "")
    if not isinstance(text, str):
        raise ValueError(gettext("the post's text is not text"))
    text, links = _with_whole_links(text, record.get("facets"))
    card = dig(embeds.media_of(record.get("embed")), "external")
    times = filter(None, [seen, _time(string_in(record, "createdAt"))])  # createdAt may lie in the future
    languages = record.get("langs")
    read = PostRecord(
        id=uri,
        platform="bluesky",
        created_at=min(times, default=None),
        text=text or string_in(card, "title"),  # outlets often post a bare link card
        link=string_in(card, "uri") or next(iter(links), ""),
        author_id=did_of(uri),
        language=str(languages[0]) if isinstance(languages, list) and len(languages) == 1 else "",
        reply_to=string_in(record, "reply", "parent", "uri"),
    )
    if embed := view.get("embed") or record.get("embed"):
        _add_embed(read, embed, has_sensitive_pictures(view))
    return read


def _add_embed(post: PostRecord, embed: Any, sensitive: bool) -> None:
    media, quoted = embeds.media_of(embed), embeds.quoted_in(embed)
    post.pictures = embeds.pictures(media, post.author_id, sensitive)
    if card := dig(media, "external"):
        post.card_title, post.card_description = string_in(card, "title"), string_in(card, "description")
        post.card_picture = embeds.card_picture(card, post.author_id, sensitive)
    if f"/{POSTS}/" not in string_in(quoted, "uri"):  # a list or a feed can be embedded too
        return
    post.quote_of, record = quoted["uri"], quoted.get("value")
    # Of a post that is deleted, blocked or detached, the view has no `value`.
    if isinstance(record, dict) and isinstance(quoted.get("author"), dict) and not is_withheld(quoted):
        media = embeds.media_of(next(iter(objects_in(quoted, "embeds")), record.get("embed")))
        text, _ = _with_whole_links(string_in(record, "text"), record.get("facets"))
        post.quoted_author = string_in(quoted, "author", "handle")
        post.quoted_text = text or string_in(media, "external", "title")
        post.quoted_pictures = embeds.pictures(
            media, did_of(post.quote_of), sensitive or has_sensitive_pictures(quoted)
        )


def _with_whole_links(text: str, facets: Any) -> tuple[str, list[str]]:
    """The app shortens a link in the text to "example.org/a-lo...". A facet has the address, at offsets in bytes."""
    spans = []
    for facet in facets if isinstance(facets, list) else ():
        start, end, features = (
            dig(facet, "index", "byteStart"),
            dig(facet, "index", "byteEnd"),
            dig(facet, "features"),
        )
        if isinstance(start, int) and isinstance(end, int) and isinstance(features, list):
            spans += [(start, end, uri) for feature in features if (uri := string_in(feature, "uri"))]
    if not spans:
        return text, []
    spans.sort()
    source, pieces, done = text.encode(errors="ignore"), [], 0
    for start, end, uri in spans:
        whole = uri.encode(errors="ignore")
        if start < done or end - start > len(whole) + len("..."):
            continue
        shown = source[start:end].removesuffix("…".encode()).rstrip(b".")
        if b"." in shown and shown in whole:  # linked words stay as they are
            pieces += [source[done:start], whole]
            done = end
    return b"".join([*pieces, source[done:]]).decode(errors="ignore"), [uri for _, _, uri in spans]


def _time(text: str) -> datetime | None:
    """The author's program sets the time, and the server repeats it even when it is the year 0."""
    try:
        time = iso_time(text)
    except ValueError:
        return None
    return time if time and time.year > 1970 else None
