"""X API v2 JSON: replies, twarc2 pages and flattened posts, users, and compliance results.

X answers in the vocabulary that it is asked in ("tweet" or "post"), so both spellings are read.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from twitrank.core.translation import gettext
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import count, dig, iso_time, objects_in, string_in, with_author
from twitrank.platforms.records import AccountRecord, Deletion, PostRecord, Record
from twitrank.platforms.x import attachments
from twitrank.platforms.x.addresses import POST_OR_MEDIA
from twitrank.platforms.x.ids import time_of_id
from twitrank.platforms.x.repairs import is_notable, unescape
from twitrank.text.markup import reposted_handle

# Other tools have `id` and `text` too. Their objects are read as rows, so that no field of theirs is lost.
_MARKS = {"__twarc", "edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts"}
_POST_FIELDS = frozenset(
    "id text attachments author author_id card_uri community_id context_annotations conversation_id created_at "  # noqa: SIM905
    "display_text_range edit_controls entities geo in_reply_to_user_id lang note_post note_tweet possibly_sensitive "
    "public_metrics reply_settings source withheld".split()
)


class _Includes(NamedTuple):
    """What a reply has beside its posts, each kind by its ids. A flattened post has it all inside."""

    users: Json
    posts: Json
    media: Json

    @classmethod
    def of(cls, reply: Json) -> "_Includes":
        includes = reply.get("includes", {})
        return cls(
            {user["id"]: user for user in includes.get("users", ())},
            {post["id"]: post for post in includes.get("tweets") or includes.get("posts") or ()},
            {string_in(media, "media_key"): media for media in objects_in(includes, "media")},
        )

    def author_of(self, entry: Json) -> Json:
        author_id = entry.get("author_id", "")
        return entry.get("author") or self.users.get(author_id) or {"id": author_id}

    def pictures_of(self, entry: Json) -> str:
        if "attachments" not in entry:
            return ""
        keys = dig(entry, "attachments", "media_keys") or ()
        media = objects_in(entry, "attachments", "media") or [self.media[key] for key in keys if key in self.media]
        return attachments.pictures(media, entry)


def recognises(item: Json) -> bool:
    if "data" in item:
        data = item["data"]
        first = data[0] if isinstance(data, list) and data else data
        return isinstance(first, dict) and _has_id(first) and (_is_post(first) or _is_user(first))
    if "id" not in item:
        meta = item.get("meta")
        is_empty_page = isinstance(meta, dict) and meta.get("result_count") == 0
        return is_empty_page or bool(list(_missing_posts(item)))
    if "text" in item:
        has_more_than_a_row = not item.keys().isdisjoint({*_MARKS, "public_metrics", "author"})
        return has_more_than_a_row and _is_post(item)
    return (_is_user(item) and "public_metrics" in item) or (item.get("action") == "delete" and "reason" in item)


def _has_id(entry: Json) -> bool:
    return str(entry.get("id")).isdigit()


def _is_post(entry: Json) -> bool:
    author = entry.get("author", {"username": ""})
    if "text" not in entry or not (isinstance(author, dict) and "username" in author):
        return False
    if entry.keys() & {"user", "username", "author_username"}:  # somebody has joined the author on
        return False
    return not _MARKS.isdisjoint(entry) or "public_metrics" in entry or entry.keys() <= _POST_FIELDS


def _is_user(entry: Json) -> bool:
    return "username" in entry and entry.keys().isdisjoint(("text", "content", "full_text", "tweet"))


def records(item: Json, counts_at: datetime | None = None) -> Iterator[Record]:
    """Posts that are only quoted or reposted lend their text and counts, and are not yielded themselves."""
    if "action" in item:
        yield _compliance_result(item)
        return
    counts_at = counts_at or iso_time(item.get("__twarc", {}).get("retrieved_at"))
    includes = _Includes.of(item)
    for entry in entries(item):
        yield _post(entry, includes, counts_at) if "text" in entry else account(entry)
    yield from _missing_posts(item)


def entries(item: Json) -> list[Json]:
    """`data` is a list, or one object from the stream, or absent when nothing was found."""
    data = item if "id" in item else item.get("data", [])
    return [data] if isinstance(data, dict) else data


def versions(entry: Json) -> list[str]:
    """The ids of a post's versions, oldest first: an edit gets a new id."""
    return entry.get("edit_history_tweet_ids") or entry.get("edit_history_post_ids") or [entry["id"]]


def account(user: Json) -> AccountRecord:
    metrics = user.get("public_metrics", {})
    kind = user.get("verified_type")
    return AccountRecord(
        platform="x",
        id=str(user.get("id", "")),
        handle=user.get("username", ""),
        name=user.get("name") or "",
        description=unescape(user.get("description") or ""),
        verified=is_notable(user.get("verified"), kind),
        verification=kind if kind in ("business", "government") else "",
        location=user.get("location") or "",
        followers=count(metrics.get("followers_count")),
        following=count(metrics.get("following_count")),
        statuses=count(metrics.get("tweet_count", metrics.get("post_count"))),
        favourites=count(metrics.get("like_count")),
    )


def _post(entry: Json, includes: _Includes, counts_at: datetime | None) -> PostRecord:
    post_id = str(entry["id"])
    referenced, shown = _references(entry), entry
    text, link, card = _text_and_link(entry)
    metrics = entry.get("public_metrics", {})
    reposts = metrics.get("retweet_count", metrics.get("repost_count"))
    reposted = referenced.get("retweeted") or referenced.get("reposted")
    if reposted:
        # The wrapper's text is cut at 140 characters, and its likes and replies are always 0.
        original = includes.posts.get(reposted["id"], reposted)
        metrics = original.get("public_metrics", {})
        if "text" in original:
            shown, (whole, link, card) = original, _text_and_link(original)
            text = f"{text.partition(': ')[0]}: {whole}" if reposted_handle(text) else whole
    post = PostRecord(
        id=post_id,
        platform="x",
        created_at=iso_time(entry.get("created_at")) or time_of_id(post_id),
        text=text,
        link=link,
        reposts=count(reposts),
        replies=count(metrics.get("reply_count")),
        likes=count(metrics.get("like_count")),
        language=entry.get("lang") or "",
        repost_of=str(reposted["id"]) if reposted else "",
        reply_to=str(referenced.get("replied_to", {}).get("id", "")),
        counts_at=counts_at,
        pictures=includes.pictures_of(shown) or includes.pictures_of(entry),
    )
    attachments.add_card(post, card, shown)
    if quoted := _references(shown).get("quoted") or referenced.get("quoted"):
        _add_quote(post, includes.posts.get(quoted["id"], quoted), includes)
    return with_author(post, account(includes.author_of(entry)))


def _references(entry: Json) -> dict[str, Json]:
    return {each["type"]: each for each in entry.get("referenced_tweets") or entry.get("referenced_posts") or ()}


def _add_quote(post: PostRecord, quoted: Json, includes: _Includes) -> None:
    post.quote_of, author = str(quoted["id"]), includes.author_of(quoted)
    if "text" in quoted and not author.get("protected"):
        post.quoted_author, post.quoted_text = string_in(author, "username"), _text_and_link(quoted)[0]
        post.quoted_pictures = includes.pictures_of(quoted)


def _text_and_link(entry: Json) -> tuple[str, str, Json]:
    """With what X says of the link."""
    body = entry.get("note_tweet") or entry.get("note_post") or entry  # `text` stops near 280 characters
    for url in (body.get("entities") or {}).get("urls", ()):
        link = url.get("unwound_url") or url.get("expanded_url")
        if link and not POST_OR_MEDIA.match(link):
            return unescape(body["text"]), link, url
    return unescape(body["text"]), "", {}


def _missing_posts(item: Json) -> Iterator[Deletion]:
    """Only errors about the ids that were asked for: most others concern an expansion, such as a pinned post."""
    errors = item.get("errors")
    for error in errors if isinstance(errors, list) else ():
        if (
            isinstance(error, dict)
            and error.get("resource_type") in ("tweet", "post")
            and error.get("parameter") in ("id", "ids")
            and error.get("title") in ("Not Found Error", "Authorization Error", "Forbidden")
            and not error.get("field")  # one field was refused, and the post is there
        ):
            yield Deletion("x", str(error.get("resource_id") or error["value"]))


def _compliance_result(item: Json) -> Deletion:
    """Results for accounts look the same as those for posts, except that an old account's id holds no time."""
    made, stated = time_of_id(str(item["id"])), iso_time(item.get("created_at"))
    if made is None or (stated and abs(made - stated) > timedelta(minutes=1)):
        raise ValueError(gettext("this compliance result is not about a post: run the job on post ids"))
    return Deletion("x", str(item["id"]))
