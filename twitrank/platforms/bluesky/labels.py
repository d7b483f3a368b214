"""Moderation labels. Bluesky's servers attach them to posts and accounts, and leave it to the client to act."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from twitrank.files.json_values import Json

_SIGN_IN = "!no-unauthenticated"  # our readers are not signed in to Bluesky
# What Bluesky's own app hides or covers by default.
_HIDING = frozenset(
    ["!hide", "!warn", "!takedown", "!suspend", "porn", "sexual", "spam", "scam", "impersonation", "unsafe-link"]
)
_COVERING_PICTURES = frozenset(["nudity", "graphic-media", "gore", "sexual-figurative", "self-harm", "sensitive"])


def is_moderated(view: Json) -> bool:
    return _is_labelled(view, _HIDING)


def has_sensitive_pictures(view: Json) -> bool:
    return _is_labelled(view, _COVERING_PICTURES)


def _is_labelled(view: Json, wanted: frozenset[str]) -> bool:
    """Whether a post or an account, a post's author, or its record by itself has one of these labels."""
    author = view.get("author")
    # A label on the profile's record is about its picture and description, not the account's posts.
    values = {label["val"] for label in _in_force(view) if "/app.bsky.actor.profile/" not in str(label.get("uri"))}
    found = not wanted.isdisjoint(values | set(_self_labels(view.get("record") or view.get("value"))))
    return found or (isinstance(author, dict) and _is_labelled(author, wanted))


def is_withheld(view: Json) -> bool:
    """Moderated, or its author asks to be seen only inside Bluesky."""
    return is_moderated(view) or any(label["val"] == _SIGN_IN for label in _in_force(view.get("author", view)))


def _in_force(view: Json) -> Iterator[Json]:
    """A later label by the same source may take one back, and one may expire."""
    labels = sorted(_labels_in(view.get("labels")), key=lambda label: str(label.get("cts")))
    latest = {(str(label.get("src")), str(label.get("uri")), label["val"]): label for label in labels}
    now = datetime.now(UTC).isoformat()
    return (label for label in latest.values() if not label.get("neg") and str(label.get("exp", now)) >= now)


def _self_labels(record: Any) -> list[str]:
    own = record.get("labels") if isinstance(record, dict) else None
    return [label["val"] for label in _labels_in(own.get("values"))] if isinstance(own, dict) else []


def _labels_in(value: Any) -> list[Json]:
    items = value if isinstance(value, list) else []
    return [item for item in items if isinstance(item, dict) and isinstance(item.get("val"), str)]
