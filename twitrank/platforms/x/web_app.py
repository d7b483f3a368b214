"""Posts as X's web app receives them (GraphQL), bare or as Zeeschuimer and 4CAT save them."""

from collections.abc import Iterator

from twitrank.core.translation import gettext
from twitrank.files import dates
from twitrank.files.json_values import Json
from twitrank.platforms.api_json import with_author
from twitrank.platforms.records import Record
from twitrank.platforms.x import api_v1, attachments

_UNAVAILABLE = ("TweetTombstone", "TweetUnavailable")


def recognises(item: Json) -> bool:
    if "source_platform" in item:
        return item["source_platform"] in ("twitter.com", "x.com") and isinstance(item.get("data"), dict)
    is_post = "rest_id" in item and "full_text" in _inside(item, "legacy")
    return is_post or "tweet_results" in item or str(item.get("__typename")).startswith("Tweet")


def records(item: Json) -> Iterator[Record]:
    result = item["data"] if "source_platform" in item else item
    if "tweet_results" in item:  # an entry of a timeline
        result = _inside(item, "tweet_results", "result")
    if result.get("promoted") or "promotedMetadata" in item:
        raise ValueError(gettext("it is an advert"))
    status = _as_status(result)
    if status is None:
        raise ValueError(gettext("the post was not available when it was collected"))
    post = with_author(api_v1.post(status), api_v1.account(status["user"]))
    collected = item.get("__import_meta", item).get("timestamp_collected")
    post.counts_at = dates.parse_time(str(collected or ""))
    yield post


def _as_status(result: Json) -> Json | None:
    """The post in the shape of API v1.1."""
    result = result.get("tweet") or result  # wrapped where replies or visibility are limited
    if "legacy" not in result or "tombstone" in result or result.get("__typename") in _UNAVAILABLE:
        return None
    legacy = result["legacy"]
    user = _as_user(_inside(result, "core", "user_results", "result") or result.get("user") or {})
    status = legacy | {
        "id_str": result.get("rest_id") or legacy["id_str"],
        "user": user | {"id_str": user.get("id_str") or legacy.get("user_id_str", "")},
        "retweeted_status": _as_status(_inside(legacy, "retweeted_status_result", "result") or {}),
        "quoted_status": _as_status(_inside(result, "quoted_status_result", "result")),
        "card": attachments.web_app_card(result),
    }
    if note := _inside(result, "note_tweet", "note_tweet_results", "result"):
        status |= {"note_text": note["text"], "entities": note.get("entity_set")}  # unlike the rest, not escaped
    return status


def _as_user(user: Json) -> Json:
    """X has moved a profile's fields out of `legacy` one by one, so each is looked for in both places."""
    moved = {
        "id_str": user.get("rest_id"),
        "screen_name": _inside(user, "core").get("screen_name"),
        "name": _inside(user, "core").get("name"),
        "protected": _inside(user, "privacy").get("protected"),
        "description": _inside(user, "profile_bio").get("description"),
        "location": _inside(user, "location").get("location"),
        "verified": _inside(user, "verification").get("verified"),
        "verified_type": _inside(user, "verification").get("verified_type"),
        "followers_count": _inside(user, "relationship_counts").get("followers"),
        "friends_count": _inside(user, "relationship_counts").get("following"),
        "statuses_count": _inside(user, "tweet_counts").get("tweets"),
        "favourites_count": _inside(user, "action_counts").get("favorites_count"),
    }
    flat = user.get("legacy") or {key: value for key, value in user.items() if not isinstance(value, dict)}
    return flat | {key: value for key, value in moved.items() if value is not None}


def _inside(value: Json, *keys: str) -> Json:
    for key in keys:
        inner = value.get(key)
        value = inner if isinstance(inner, dict) else {}
    return value
