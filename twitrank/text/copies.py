"""Which posts are the same post: identical text and link, or a plain repost of it.

A wrong match gives a post a grade that nobody meant, so nothing is set aside that could change the meaning.
"""

import hashlib
import re

from twitrank.text.markup import reposted_handle, without_repost_prefix
from twitrank.text.tokens import URL
from twitrank.text.unicode import normalize

_WRAPPED_LINK = re.compile(r"https?://t\.(?:co|cn)/\w+\Z", re.ASCII)
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")
_FULL_WIDTH_OFFSET = ord("Ａ") - ord("A")


def _narrow(match: re.Match[str]) -> str:
    return chr(ord(match[0]) - _FULL_WIDTH_OFFSET)


def _plain_words(text: str) -> str:
    if not text.isascii():
        text = _FULL_WIDTH.sub(_narrow, normalize("NFC", text))
    return without_repost_prefix(" ".join(text.split()))


def repeats(repost: str, original: str) -> bool:
    """Whether a repost says nothing but the original's words, whole or cut short with an ellipsis."""
    words, whole = _plain_words(repost), _plain_words(original)
    start = words.removesuffix("…").removesuffix("...")
    return words == whole or (start != words and whole.startswith(start.rstrip()))


def is_whole_repost(text: str) -> bool:
    """Whether the text by itself shows what was reposted: "RT @name:", and then words that were not cut."""
    return bool(reposted_handle(text)) and not text.endswith(("…", "..."))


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
