"""The one cleaner of what platforms put around a post's words: repost prefixes, Weibo's labels, links and tags."""

import html
import re

from twitrank.core.translation import gettext_lazy
from twitrank.text.tokens import URL

LONGEST = 1000  # characters; what follows is of no use to a headline or to grouping

# A handle is @name on X, @name.bsky.social on Bluesky, and @name@server.social on Mastodon.
_HANDLE = r"@([\w.@-]{1,300})"
REPOST_PREFIX = re.compile(rf"(?:rt {_HANDLE}:? )+", re.IGNORECASE)
# Before another post's words, anywhere in a text. Weibo writes "//@name:".
QUOTE_MARKER = re.compile(rf"(?:\b(?:rt|qt) |//){_HANDLE}[:：]?\s?", re.IGNORECASE)
_BARE_RT = re.compile(r"^rt\b", re.IGNORECASE)  # as people type it, with or without a handle
# What Weibo's apps write for a repost that adds no words.
BARE_REPOST_TEXTS = ("转发微博", "轉發微博", gettext_lazy("Repost"))

READ_MORE_LABEL = "展开全文c?"  # the letters beside these labels are icons in Weibo's own font
_PICTURE_LABEL = r"\[组图共\d+张\]|(?<!\S)原图(?!\S)"
_VIDEO_ENDING = re.compile("的(?:微博|秒拍)(?:视频|直播)")
_BUTTON_LABEL = re.compile(rf"[\u200b\ue000-\uf8ff]|{READ_MORE_LABEL}|收起全文d?|O?网页链接|{_PICTURE_LABEL}")
# A video's label begins with its owner's name, which is slow to look for at every character.
_BUTTON_OR_VIDEO_LABEL = re.compile(rf"{_BUTTON_LABEL.pattern}|(?:L?[\w-]{{1,20}})?{_VIDEO_ENDING.pattern}")
_CLOSING_BUTTONS = re.compile(rf"(?:\xa0(?:{_PICTURE_LABEL}|显示地图))+$")
# How platforms end text that they have cut: an ellipsis and perhaps a link, or Weibo's "full text".
_CUT_END = re.compile(rf"(?:…|\.\.\.)?\s{{0,3}}(?:https://t\.co/\w+|{READ_MORE_LABEL}|全文c?)?\s{{0,3}}$")
_ENDING = 60  # characters, in which a text's closing labels are looked for

_MENTION = re.compile(r"@[A-Za-z0-9_]+(?:\.[A-Za-z0-9-]+)*")
_MENTION_OR_HASH = re.compile(r"@\w+:?|#")
_CUT_WORD = re.compile(r"\b[A-Za-z0-9]+(?:\.\.\.|…)")
_THOUSANDS_COMMA = re.compile(r",(?<=\d,)(?=\d{3})")
_HASHTAG = re.compile(r"#([A-Za-z0-9]+)")
_WORD_BREAK_IN_TAG = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")


def reposted_handle(text: str) -> str:
    """Whose post an "RT @name: ..." repeats, or "" for any other text."""
    prefix = REPOST_PREFIX.match(text)
    return prefix[1].lower() if prefix else ""


def without_repost_prefix(text: str) -> str:
    prefix = REPOST_PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


def opens_as_repost(text: str) -> bool:
    """Whether it says that it is a repost, though perhaps not of whom."""
    return _BARE_RT.match(text) is not None or text.startswith(BARE_REPOST_TEXTS[0])


def opens_as_reply(text: str) -> bool:
    return text.startswith(("@", "回复@"))


def without_button_labels(text: str, replacement: str = "") -> str:
    """Without the captions of Weibo's buttons and links, which collecting tools copy along with the text."""
    if text.isascii():
        return text
    return (_BUTTON_OR_VIDEO_LABEL if _VIDEO_ENDING.search(text) else _BUTTON_LABEL).sub(replacement, text)


def without_closing_buttons(text: str) -> str:
    """Without the buttons that Weibo's mobile site puts after a post. They alone are surely not the author's."""
    text = text.strip().rstrip("\u200b ")
    return (text[:-_ENDING] + _CLOSING_BUTTONS.sub("", text[-_ENDING:])).rstrip()


def before_the_cut(text: str) -> str:
    """Without the sign that a platform has cut the text short."""
    return text[:-_ENDING] + _CUT_END.sub("", text[-_ENDING:], count=1)


def plain_text(text: str) -> str:
    """Without links, "RT @name:" and Weibo's labels."""
    text = URL.sub("", html.unescape(text[:LONGEST])).strip()
    return without_button_labels(without_repost_prefix(text)).strip()


def as_sentence(text: str) -> str:
    """The plain text as a sentence encoder expects it: without "RT", mentions and the signs of hashtags."""
    return _MENTION_OR_HASH.sub(" ", _BARE_RT.sub(" ", plain_text(text)))


def with_hashtags_split(text: str) -> str:
    return _HASHTAG.sub(lambda tag: _WORD_BREAK_IN_TAG.sub(" ", tag[1]), text) if "#" in text else text


def own_words(text: str) -> str:
    """What two reports of one event could share: no mentions or cut words, and #StarTrek as Star Trek."""
    text = plain_text(text)
    if "@" in text:
        text = _MENTION.sub(" ", text)
    if "..." in text or "…" in text:
        text = _CUT_WORD.sub(" ", text)
    return _THOUSANDS_COMMA.sub("", with_hashtags_split(text))
