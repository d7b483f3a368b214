"""Finds a site's pages by following its links, so that a new page is checked without being listed anywhere."""

import html
import re
from urllib.parse import parse_qs, urljoin, urlsplit

_LINK = re.compile(r'<a\s[^>]*?href="([/?][^"#]*)')


def kind_of(address):
    """Addresses that differ only in their numbers and parameter values are the same kind of page."""
    parts = urlsplit(address)
    return re.sub(r"\d+", "N", parts.path), tuple(sorted(parse_qs(parts.query)))


def crawl(get, starts=("/", "/search/?q=fire", "/account/")):
    """Yields (address, response) for one page of each kind. `get` follows redirects."""
    waiting, kinds = list(starts), {kind_of(start) for start in starts}
    while waiting:
        address = waiting.pop(0)
        response = get(address)
        yield address, response
        if "text/html" in response.headers["Content-Type"]:
            for link in _LINK.findall(response.text):
                link = urljoin(address, html.unescape(link))
                if kind_of(link) not in kinds and len(kind_of(link)[1]) <= 2:
                    kinds.add(kind_of(link))
                    waiting.append(link)
