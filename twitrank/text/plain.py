"""A post's text without what the platform wrapped around it."""

import html
import re

from twitrank.text.tokens import URL

LONGEST = 1000  # characters; what follows is of no use to a headline or to grouping

_REPOSTED = re.compile(r"^(?:RT @([\w.-]+):? )+", re.IGNORECASE)
_WEIBO_FURNITURE = re.compile(
    r"[\u200b\ue000-\uf8ff]|展开全文c?|收起全文d?|O?网页链接|\[组图共\d+张\]|(?<!\S)原图(?!\S)"
    r"|(?:L?[\w-]{1,20})?的(?:微博|秒拍)(?:视频|直播)"
)
_MENTION = re.compile(r"@[A-Za-z0-9_]+(?:\.[A-Za-z0-9-]+)*")
_CUT_WORD = re.compile(r"\b[A-Za-z0-9]+(?:\.\.\.|…)")
_THOUSANDS_COMMA = re.compile(r",(?<=\d,)(?=\d{3})")
_CAMEL_TAG = re.compile(r"#([A-Za-z0-9]+)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")


def reposted_handle(text: str) -> str:
    """Whose post an "RT @name: ..." repeats, or "" for any other text."""
    match = _REPOSTED.match(text)
    return match[1].lower() if match else ""


def plain_text(text: str) -> str:
    """Without links, "RT @name:" and Weibo's button labels."""
    text = _REPOSTED.sub("", URL.sub("", html.unescape(text[:LONGEST])).strip())
    return (text if text.isascii() else _WEIBO_FURNITURE.sub("", text)).strip()


def own_words(text: str) -> str:
    """What two reports of one event could share: no mentions or cut words, and #StarTrek as Star Trek."""
    text = plain_text(text)
    if "@" in text:
        text = _MENTION.sub(" ", text)
    if "..." in text or "…" in text:
        text = _CUT_WORD.sub(" ", text)
    if "#" in text:
        text = _CAMEL_TAG.sub(lambda tag: _HUMP.sub(" ", tag[1]), text)
    return _THOUSANDS_COMMA.sub("", text)
