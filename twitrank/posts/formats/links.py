"""Reads the cells that hold links and posts' addresses."""

import re
from typing import NamedTuple

from twitrank.posts.formats.known_formats import known_formats

_URL_UNDER_KEY = re.compile(r"""(?:"(?:expanded_)?url": ?"|\burl=')(https?://[^"']+)""")
_URL_IN_LIST = re.compile(r"""https?://(?:(?!, ?https?://|'[,\]])[^\s"])+""")


class Address(NamedTuple):
    platform: str
    id: str
    author: str = ""


def first_link(cell: str) -> str:
    """From a JSON list, a Python list, or URLs joined by commas or spaces."""
    urls = _URL_UNDER_KEY.findall(cell) or _URL_IN_LIST.findall(cell)
    has_whole_links = '"expanded_url"' in cell
    return next((url for url in urls if _leaves_platforms(url, has_whole_links)), "")


def parse_address(url: str) -> Address | None:
    if url:
        for platform, formats in known_formats().items():
            if formats.post_address and (found := formats.post_address.match(url)):
                return Address(platform, **found.groupdict(""))
    return None


def _leaves_platforms(url: str, has_whole_links: bool) -> bool:
    """A short link will do only where the cell does not also have the link that it stands for."""
    for formats in known_formats().values():
        if formats.own_link and formats.own_link.match(url):
            return False
        if has_whole_links and formats.link_wrapper and formats.link_wrapper.search(url):
            return False
    return True
