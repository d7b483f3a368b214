"""Which posts are the same post: identical text and link, or a plain repost of it.

A wrong match gives a post a grade that nobody meant, so nothing is set aside that could change the meaning.
"""

import hashlib
import re
import unicodedata

from twitrank.text.tokens import URL

_REPOST_PREFIX = re.compile(r"(?:rt @[\w.@-]+:? )+", re.IGNORECASE)
_WRAPPED_LINK = re.compile(r"https?://t\.(?:co|cn)/\w+\Z", re.ASCII)
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")


def _narrow(match: re.Match[str]) -> str:
    return chr(ord(match[0]) - 0xFEE0)


def _plain_words(text: str) -> str:
    if not text.isascii():
        text = _FULL_WIDTH.sub(_narrow, unicodedata.normalize("NFC", text))
    words = " ".join(text.split())
    prefix = _REPOST_PREFIX.match(words)
    return words[prefix.end() :] if prefix else words


def repeats(repost: str, original: str) -> bool:
    """Whether a repost says nothing but the original's words, whole or cut short with an ellipsis."""
    said, whole = _plain_words(repost), _plain_words(original)
    start = said.removesuffix("…").removesuffix("...")
    return said == whole or (start != said and whole.startswith(start.rstrip()))


def is_whole_repost(text: str) -> bool:
    """Whether the text by itself shows what was reposted: "RT @name:", and then words that were not cut."""
    return _REPOST_PREFIX.match(text) is not None and not text.endswith(("…", "..."))


def fingerprint(text: str, link: str = "") -> int:
    """A signed 64-bit number that copies share.

    Set aside are spacing, character width, letter case outside links, "RT @name:", and the short address in which
    X and Weibo wrap a known link anew for every post.
    """
    words = _plain_words(text)
    addresses = URL.findall(words) if "/" in words else []
    if link and len(addresses) == 1 and _WRAPPED_LINK.match(addresses[0]):
        words = words.replace(addresses.pop(), link)
    content = "\n".join([words.lower(), link, *(address for address in addresses if address != link)])
    return int.from_bytes(hashlib.blake2b(content.encode(errors="ignore"), digest_size=8).digest(), signed=True)
