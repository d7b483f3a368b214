"""Undoes what collecting tools do to texts, links and addresses."""

import re
from typing import NamedTuple

from twitrank.platforms.x.api_v2 import is_own_link
from twitrank.platforms.x.api_v2 import unescape as x_text
from twitrank.text.markup import WEIBO_REPOST_TEXTS, reposted_handle

_R_ESCAPE = re.compile(r"<U\+(000[0-9A-F]{5}|[0-9A-F]{4})>")
_URL_UNDER_KEY = re.compile(r"""(?:"(?:expanded_)?url": ?"|\burl=')(https?://[^"']+)""")
_URL_IN_LIST = re.compile(r"""https?://(?:(?!, ?https?://|'[,\]])[^\s"])+""")
_X_ADDRESS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?:i/web|i|(\w+))/status(?:es)?/(\d+)")
_WEIBO_ADDRESS = re.compile(r"https?://(?:\w+\.)?weibo\.(?:com|cn)/(?:\d+|detail|status|comment)/([0-9A-Za-z]+)")


class Address(NamedTuple):
    platform: str
    id: str
    author: str = ""


def twarc_csv(text: str) -> str:
    return x_text(text).replace("\\n", "\n")


def rtweet(text: str) -> str:
    """R on Windows writes what its code page lacks as <U+0001F600>."""
    return x_text(_R_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))


def first_link(cell: str) -> str:
    """From a JSON list, a Python list, or URLs joined by commas or spaces."""
    urls = _URL_UNDER_KEY.findall(cell) or _URL_IN_LIST.findall(cell)
    if '"expanded_url"' in cell:
        urls = [url for url in urls if "://t.co/" not in url]
    return next((url for url in urls if not is_own_link(url)), "")


def post_address(url: str) -> Address | None:
    if found := _X_ADDRESS.match(url):
        return Address("x", found[2], found[1] or "")
    if found := _WEIBO_ADDRESS.match(url):
        return Address("weibo", found[1])
    return None


def repost_text(platform: str, text: str, author: str, original: str) -> str:
    """The same text whichever tool saved the repost: some cut the original, and some leave out whose it is."""
    if platform == "weibo":
        return f"{text}//@{author}:{original}" if original and text in ("", *WEIBO_REPOST_TEXTS) else text
    if reposted_handle(text) and not reposted_handle(original):
        return f"{text.partition(': ')[0]}: {original}" if original else text
    return f"RT @{author}: {original or text}" if author else text
