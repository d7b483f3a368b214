"""Reads RSS, Atom, JSON Feed and news sitemaps from bytes that were already downloaded."""

import html
import io
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urljoin, urlsplit, urlunsplit
from xml.etree.ElementTree import Element, ParseError

import feedparser
from defusedxml import ElementTree
from feedparser.encodings import convert_to_utf8
from tldextract import TLDExtract

from judging.feeds.item import LONGEST_TITLE, Item
from twitrank.core.errors import UserError
from twitrank.core.http import SIZE_LIMIT
from twitrank.core.translation import gettext
from twitrank.files.dates import CLEAR_ZONES, parse_time
from twitrank.text.languages import guess_language, language_for
from twitrank.text.unicode import clean_text

MAX_ITEMS = 2000  # a news sitemap may hold 1,000
MAX_TAGS = 150_000  # parsing time follows the number of tags, and a full sitemap has about 30,000
MAX_TAGS_AN_ITEM = 10_000
LONGEST_SUMMARY = 500
LONGEST_LINK = 2000

_LONGEST_PROLOG = 10_000
_ITEM_START = re.compile(rb"<(?:item|entry)\b")
_JSON_START = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe)?[\s\0]*\{")
_NEWS = "{http://www.google.com/schemas/sitemap-news/0.9}"
_ROOT = re.compile(rb"<(?:\w+:)?([A-Za-z]+)[\s>/]")
_HALF_AN_EMOJI = re.compile(
    rb"&#(?:x[dD][89a-fA-F]\w\w|5529[6-9]|55[3-9]\d\d|56\d{3}|57[0-2]\d\d|573[0-3]\d|5734[0-3]);"
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_TRACKING = re.compile(r"(utm_|at_)\w+=|(wt_mc|ocid|cmp|smid|mod)=", re.IGNORECASE)
_REMARK = re.compile(r" \([^()]*\)")
# Nobody can be asked what a feed meant, so an unclear zone gets its likeliest meaning, and an unknown one is UTC.
_ZONE_HOURS = {**CLEAR_ZONES, "BST": 1, "IST": 5.5, "CDT": -5, "CST": -6}
# With the list of public suffixes that the package brings, and the endings that are reserved for private use.
_split_host = TLDExtract(suffix_list_urls=(), cache_dir=None, extra_suffixes=("example", "internal", "local", "test"))


@dataclass
class Document:
    title: str = ""
    items: list[Item] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)  # what a sitemap index lists, newest first

    @property
    def newest_at(self) -> datetime | None:
        """The date of the newest item. One that is dated well into the future is a mistake, and does not count."""
        now = datetime.now(UTC)
        dates = [item.published_at for item in self.items if item.published_at]
        return max((min(date, now) for date in dates if date < now + timedelta(days=1)), default=None)


def parse_feed(body: bytes, *, url: str = "", content_type: str = "") -> Document:
    try:
        return _parse(body, url, content_type)
    except (ParseError, ValueError, OverflowError, RecursionError, AssertionError) as error:
        raise UserError(gettext("The feed is not well-formed XML: {error}.", error=str(error)[:100])) from error


def _parse(body: bytes, url: str, content_type: str) -> Document:
    if body.startswith(b"\x1f\x8b"):  # sitemaps are often served as .xml.gz
        body = _unzipped(body)
    if _JSON_START.match(body):
        return _json_feed(body, url)
    # text/xml without a charset would mean ASCII, whatever the document declares.
    headers = {"content-type": content_type} if "charset" in content_type.lower() else {}
    body = _HALF_AN_EMOJI.sub(b"", convert_to_utf8(headers, body, {}))
    root = _ROOT.search(body, 0, _LONGEST_PROLOG)
    if root and b"<!ENTITY" in body[: root.start()]:
        raise UserError(gettext("The feed declares XML entities, which are not accepted."))
    kind = root[1].lower() if root else b""
    if kind == b"opml":
        raise UserError(
            gettext("This is a list of feeds (OPML), with no headlines. Upload it under Headlines to follow them.")
        )
    if kind in (b"", b"html"):
        raise _no_feed(kind)
    if body.count(b"<") > MAX_TAGS:
        raise UserError(gettext("The feed has more than {limit:,} tags, which is the limit.", limit=MAX_TAGS))
    if kind in (b"urlset", b"sitemapindex"):
        return _sitemap(body, url)
    if any(part.count(b"<") > MAX_TAGS_AN_ITEM for part in _ITEM_START.split(body)):
        raise UserError(
            gettext("An item of the feed has more than {limit:,} tags, which is the limit.", limit=MAX_TAGS_AN_ITEM)
        )
    # Given bytes or a string, feedparser would open them as a path or an address.
    parsed = feedparser.parse(io.BytesIO(body), sanitize_html=False, resolve_relative_uris=False)
    if not parsed.get("version"):  # `bozo` is no guide: a web page can pass, and a usable feed can fail
        raise _no_feed(kind)
    items = (_entry(entry, parsed.feed.get("language") or "", url) for entry in parsed.entries[:MAX_ITEMS])
    return Document(_plain(parsed.feed.get("title", ""), LONGEST_TITLE), [item for item in items if item.title])


def _unzipped(body: bytes) -> bytes:
    try:
        unzipped = zlib.decompressobj(wbits=31).decompress(body, SIZE_LIMIT + 1)
    except zlib.error as error:
        raise UserError(gettext("The feed's compression is damaged: {error}.", error=error)) from error
    if len(unzipped) > SIZE_LIMIT:
        raise UserError(
            gettext("The feed unpacks to more than {limit:g} MB, which is the limit.", limit=SIZE_LIMIT / 1000000.0)
        )
    return unzipped


def _json_feed(body: bytes, url: str) -> Document:
    """jsonfeed.org, versions 1 and 1.1. An item without a title is a microblog's post, and is passed over."""
    try:
        feed = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise UserError(gettext("The feed is not valid JSON: {error}.", error=str(error)[:100])) from error
    if "jsonfeed.org" not in _string(feed, "version") or not isinstance(feed.get("items"), list):
        raise _no_feed(b"")
    items = []
    for item in feed["items"][:MAX_ITEMS]:
        entry = {  # under feedparser's names, and as HTML like its values
            "title": html.escape(_string(item, "title")),
            "summary": html.escape(_string(item, "summary") or _string(item, "content_text")),
            "link": _string(item, "url") or _string(item, "external_url"),
            "published": _string(item, "date_published") or _string(item, "date_modified"),
        }
        items.append(_entry(entry, _string(item, "language") or _string(feed, "language"), url))
    return Document(_plain(_string(feed, "title"), LONGEST_TITLE), [item for item in items if item.title])


def _string(value: Any, key: str) -> str:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, str) else ""


def _no_feed(kind: bytes) -> UserError:
    found = gettext("a web page") if kind == b"html" else gettext("something else")
    return UserError(gettext("This is {found}, not an RSS feed, an Atom feed or a news sitemap.", found=found))


def site_of(link: str) -> str:
    """An outlet's own domain: rss.nytimes.com and www.nytimes.com are one, and so are the hosts of bbc.co.uk."""
    host = urlsplit(link).hostname or ""
    return (_split_host(host).top_domain_under_public_suffix or host)[:200]


def read_date(text: str, language: str = "") -> datetime | None:
    """In UTC, or None. feedparser's own reading drops local month names, and takes China's CST for Chicago's."""
    rules = language_for(language)
    zone_hours = defaultdict(float, {**_ZONE_HOURS, **rules.zone_hours})
    try:
        time = parse_time(text.strip(), rules.time_zone, zone_hours=zone_hours)
    except ValueError:
        return None
    return time.astimezone(UTC) if time and time.year > 1970 else None  # software writes 1970 for "never"


def _entry(entry: Any, declared_language: str, url: str) -> Item:
    source = entry.get("source") or {}
    outlet = _plain(source.get("title", ""), 100)
    title = _plain(entry.get("title", ""), LONGEST_TITLE)
    while outlet and title.endswith(f" - {outlet}"):
        title = title.removesuffix(f" - {outlet}")
    summary = _plain(entry.get("summary", ""), LONGEST_SUMMARY)
    link = _link(entry.get("link", ""), url)
    language = _language(title, declared_language)
    tags = [(tag.get("scheme") or "", _plain(tag.get("term") or "", 100)) for tag in entry.get("tags", [])[:50]]
    return Item(
        title=title,
        link=link,
        summary="" if summary.startswith(title) else summary,  # Google News has only the title again, as a link
        published_at=read_date(entry.get("published") or dict(entry).get("updated") or "", language),
        outlet=outlet,
        site=site_of(_link(source.get("href", ""), url) or link or url),
        language=language,
        names=list(_tagged_names(tags)),
        places=[term.replace(" (", ", ").rstrip(")") for scheme, term in tags if scheme.endswith("/nyt_geo")],
    )


def _tagged_names(tags: list[tuple[str, str]]) -> Iterator[str]:
    for scheme, term in tags:
        if scheme.endswith("/nyt_per"):
            yield " ".join(reversed(_REMARK.sub("", term).split(", ", 1)))  # written "Last, First"
        elif scheme.endswith("/nyt_org"):
            yield _REMARK.sub("", term)


def _sitemap(body: bytes, url: str) -> Document:
    root = ElementTree.fromstring(body)
    if root.tag.endswith("sitemapindex"):
        newest_first = sorted(root.iterfind("{*}sitemap"), key=_changed_at, reverse=True)
        return Document(sitemaps=[link for each in newest_first if (link := _link(each.findtext("{*}loc", ""), url))])
    pages = root.findall("{*}url")
    items = [item for page in pages[:MAX_ITEMS] if (item := _page(page, url)).title]
    if pages and not items:
        raise UserError(gettext("This sitemap has no headlines. Use the site's news sitemap, or its RSS feed."))
    return Document(items[0].outlet if items else "", items)


def _changed_at(sitemap: Element) -> float:
    when = read_date(sitemap.findtext("{*}lastmod", ""))
    return when.timestamp() if when else 0


def _page(page: Element, url: str) -> Item:
    def news(name: str) -> str:
        return page.findtext(f"{_NEWS}news//{_NEWS}{name}", "").strip()

    title = _plain(news("title"), LONGEST_TITLE)
    link = _link(page.findtext("{*}loc", ""), url)
    language = _language(title, news("language"))
    return Item(
        title=title,
        link=link,
        published_at=read_date(news("publication_date"), language),
        outlet=_plain(news("name"), 100),
        site=site_of(link or url),
        language=language,
    )


def _language(title: str, declared: str) -> str:
    """Publishing software often leaves "en" on any feed, so a language's own script counts for more."""
    guessed = guess_language(title)
    return guessed if language_for(guessed).script else guess_language(title, clean_text(declared))


def _plain(markup: str, longest: int) -> str:
    text = clean_text(html.unescape(_TAG.sub(" ", markup[: 20 * longest])))
    return " ".join(text.split())[:longest]


def _link(link: str, base: str) -> str:
    """An absolute web address without tracking parameters, or nothing."""
    link = clean_text(link).strip()
    try:
        parts = urlsplit(urljoin(base, link))
    except ValueError:
        return ""
    if not link or len(link) > LONGEST_LINK or parts.scheme not in ("http", "https"):
        return ""
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
    return urlunsplit((parts.scheme, parts.netloc, parts.path, query, parts.fragment))
