"""What a later record of a known post may change."""

import re
from typing import Any

from twitrank.posts.drafts import Draft

_GAPS = (
    "link",
    "account",
    "author_location",
    "followers",
    "following",
    "statuses",
    "favourites",
    "repost_of",
    "reply_to",
)
_COUNTS = ("reposts", "replies", "likes")
_UNKNOWN = (None, "")
_OPENING = 30  # characters; further on, tools differ in how they write links and line breaks
# How platforms end text that they have cut: an ellipsis and perhaps a link, or Weibo's "full text".
_CUT_END = re.compile(r"(?:…|\.\.\.)?\s{0,3}(?:https://t\.co/\w+|(?:展开)?全文c?)?\s{0,3}$")


def before_the_cut(text: str) -> str:
    return text[:-60] + _CUT_END.sub("", text[-60:], count=1)


def completes(cut: str, whole: str) -> bool:
    if cut == whole:
        return False
    kept = before_the_cut(cut)
    return whole.startswith(cut) or (whole.startswith(kept) and len(before_the_cut(whole)) > len(kept))


def clashes(known: Draft, later: Draft) -> bool:
    """Whether two texts under one id are not even the same post cut short, as when the ids are row numbers."""
    if known.text == later.text:
        return False
    shorter, longer = sorted((before_the_cut(known.text), before_the_cut(later.text)), key=len)
    return not longer.startswith(shorter[:_OPENING])


def changes_from(known: Draft, later: Draft) -> dict[str, Any]:
    """Fill gaps, refresh counts and complete cut text. Nothing known is erased, and a deleted post stays deleted."""
    if known.deleted or (not known.platform and clashes(known, later)):
        return {}
    wanted = {field: getattr(later, field) for field in _GAPS if getattr(known, field) in _UNKNOWN}
    fresher = known.counts_at is None or (later.counts_at is not None and later.counts_at >= known.counts_at)
    wanted |= {field: getattr(later, field) for field in _COUNTS if fresher or getattr(known, field) is None}
    if fresher and later.counts_at and any(getattr(later, field) is not None for field in _COUNTS):
        wanted["counts_at"] = later.counts_at
    if completes(known.text, later.text):
        wanted |= {"text": later.text, "tokens": later.tokens, "language": later.language}
    if later.dated and not known.dated:
        wanted |= {"created_at": later.created_at, "dated": True}
    return {field: value for field, value in wanted.items() if value not in (None, "", getattr(known, field))}
