"""Undoes what X and its collecting tools do to texts and badges."""

import re

from twitrank.platforms.records import PostRecord

_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPE = re.compile("|".join(_ESCAPES))


def unescape(text: str) -> str:
    """X escapes three characters only. html.unescape would also turn a link's "&copy=1" into a sign."""
    return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], text) if "&" in text else text


def line_breaks(text: str) -> str:
    return text.replace("\\n", "\n")


def is_notable(verified: bool | None, verified_type: str | None) -> bool | None:
    """A blue badge is bought, so it does not count as verified."""
    if verified_type in ("blue", "business", "government"):
        return verified_type != "blue"
    return verified


def repair_badge(post: PostRecord) -> None:
    if kind := post.author_verification.lower():
        post.author_verified = is_notable(post.author_verified, kind)
        post.author_verification = kind if kind in ("business", "government") else ""
