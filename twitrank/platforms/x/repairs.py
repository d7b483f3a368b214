"""Undoes what X and its collecting tools do to texts and badges."""

import re

from twitrank.platforms.records import PostRecord

_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_R_ESCAPE = re.compile(r"<U\+(000[0-9A-F]{5}|[0-9A-F]{4})>")


def unescape(text: str) -> str:
    """X escapes three characters only. html.unescape would also turn a link's "&copy=1" into a sign."""
    return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], text) if "&" in text else text


def twarc_csv(text: str) -> str:
    return unescape(text).replace("\\n", "\n")


def rtweet(text: str) -> str:
    """R on Windows writes what its code page lacks as <U+0001F600>."""
    return unescape(_R_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))


def is_notable(verified: bool | None, verified_type: str | None) -> bool | None:
    """A blue badge is bought, so it does not count as verified."""
    if verified_type in ("blue", "business", "government"):
        return verified_type != "blue"
    return verified


def repair_badge(post: PostRecord) -> None:
    post.author_verified = is_notable(post.author_verified, post.author_verification)
    if post.author_verification in ("blue", "none"):
        post.author_verification = ""
