"""Reads the cells that hold links and posts' addresses."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from twitrank.posts.formats.known_formats import known_formats

_URL_UNDER_KEY = re.compile(r"""(?:["'](?:expanded_?)?ur[il]["']: ?["']|\burl=')(https?://[^"']+)""", re.IGNORECASE)
_URL_IN_LIST = re.compile(r"""https?://(?:(?![,|;] ?https?://|'(?:[,\])]|$))[^\s"])+""")
_ON_ANY_SITE = re.compile(r"https?://(?:[\w-]+\.)*?([\w-]{2,20})\.\w+/(?:@([\w.-]+)/)?(?:[^/?#\s]+/)*([\w-]{8,})/?")


class Address(NamedTuple):
    platform: str
    id: str
    author: str = ""


def first_link(cell: str) -> str:
    return first_outside(urls_in(cell), "expanded" in cell) if "://" in cell else ""


def urls_in(cell: str) -> list[str]:
    """From a JSON list, a Python list, or URLs joined by commas, bars or spaces."""
    if cell.startswith("["):  # a printed list may have no quotes
        cell = cell.removesuffix("]")
    return _URL_UNDER_KEY.findall(cell) or _URL_IN_LIST.findall(cell)


def is_short_link(url: str) -> bool:
    return any(formats.link_wrapper and formats.link_wrapper.search(url) for formats in known_formats().values())


def first_outside(urls: Iterable[str], has_whole_links: bool = False) -> str:
    """The first that leaves the platforms. A short link will do only where the link that it stands for is not known."""
    everyone = known_formats().values()
    unwanted = [formats.own_link for formats in everyone]
    unwanted += [formats.link_wrapper for formats in everyone if has_whole_links]
    pages = (url for url in urls if url.startswith(("http://", "https://")))
    return next((url for url in pages if not any(each and each.search(url) for each in unwanted)), "")


def parse_address(url: str) -> Address | None:
    """Of a post on a known platform."""
    if "/" in url and " " not in url:
        for platform, formats in known_formats().items():
            if found := formats.read_address(url):
                return Address(platform, *found)
    return None


def address_on_any_site(url: str, post_id: str) -> Address | None:
    """Any URL that ends in the post's id is its own, and the site's name is then its platform."""
    found = _ON_ANY_SITE.fullmatch(url) if post_id and post_id in url and len(url) < 300 else None
    return Address(found[1].lower(), post_id, found[2] or "") if found and found[3] == post_id else None
