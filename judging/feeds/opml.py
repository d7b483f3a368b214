"""OPML, the list of feeds that feed readers export."""

import html
import re
from typing import IO, NamedTuple

from feedparser.encodings import convert_to_utf8

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.files.limits import MB
from twitrank.text.unicode import clean_text

MAX_BYTES = 2 * MB
MAX_FEEDS = 500

# Exports often leave an address's & unescaped, which an XML parser refuses.
_COMMENT_OR_OUTLINE = re.compile(r"""<!--(?:.*?-->|.*)|<outline\b((?:[^<>"']|"[^<"]*"|'[^<']*')*+)>""", re.I | re.S)
_ATTRIBUTE = re.compile(r"""(?<![\w:])([\w:]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&#?\w{1,8};")


class ListedFeed(NamedTuple):
    url: str
    name: str


def read_opml(file: IO[bytes]) -> list[ListedFeed]:
    """Each address once, from folders at any depth."""
    body = file.read(MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise UserError(gettext("The file is over the limit of {limit} MB for a list of feeds.", limit=MAX_BYTES // MB))
    text = convert_to_utf8({}, body, {}).decode(errors="replace")
    if "<opml" not in text.lower():
        raise UserError(gettext("This is not an OPML file. Your feed reader can export its feeds as one."))
    names: dict[str, str] = {}
    for outline in _COMMENT_OR_OUTLINE.findall(text):
        found = {name.lower(): _unescaped(double or single) for name, double, single in _ATTRIBUTE.findall(outline)}
        if url := found.get("xmlurl"):
            names.setdefault(url.replace("feed://", "http://", 1), found.get("title") or found.get("text", ""))
    if not names:
        raise UserError(gettext("The file lists no feed: none of its outlines has an xmlUrl."))
    if len(names) > MAX_FEEDS:
        raise UserError(
            gettext("The file lists {count:,} feeds, and the limit is {limit}.", count=len(names), limit=MAX_FEEDS)
        )
    return [ListedFeed(url, name[:100]) for url, name in names.items()]


def _unescaped(value: str) -> str:
    return clean_text(_ENTITY.sub(lambda entity: html.unescape(entity[0]), value)).strip()
