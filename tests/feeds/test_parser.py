from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judging.feeds.parser import MAX_TAGS, parse_feed, read_date, site_of
from tests.feeds.documents import item, rss, sitemap, sitemap_index
from twitrank.core.errors import UserError

# File: items, items with a date, the outlet's site.
REAL_FEEDS = {
    "bbc.xml": (16, 16, "bbc.co.uk"),
    "cnn-news-sitemap.xml": (1, 1, "cnn.com"),
    "cnn-stale.xml": (3, 2, "cnn.com"),
    "google-news.xml": (100, 100, "reuters.com"),
    "guardian.xml": (55, 55, "theguardian.com"),
    "heise-atom.xml": (15, 15, "heise.de"),
    "japantimes.xml": (30, 30, "japantimes.co.jp"),
    "npr.xml": (15, 15, "npr.org"),
    "nytimes-2026.xml": (50, 50, "nytimes.com"),
    "nytimes.xml": (25, 25, "nytimes.com"),
    "uol-latin1.xml": (15, 15, "uol.com.br"),
}


def only_item(body, **options):
    (found,) = parse_feed(body, **options).items
    return found


@pytest.mark.parametrize("name", REAL_FEEDS)
def test_every_real_feed_is_read_whole_and_as_plain_text(shared, name):
    items = parse_feed((shared / "samples/feeds" / name).read_bytes()).items
    assert (len(items), sum(bool(each.published_at) for each in items), items[0].site) == REAL_FEEDS[name]
    for each in items:
        assert each.link.startswith("http") and "at_medium" not in each.link
        assert each.title == each.title.strip() and not each.title.endswith(" - Reuters")
        assert not any(debris in each.title + each.summary for debris in ("<", "&amp;", "&#", "\ufffd", "Ã"))


def test_a_real_latin_1_feed_keeps_its_accents_and_portuguese_dates(shared):
    first = parse_feed((shared / "samples/feeds/uol-latin1.xml").read_bytes()).items[0]
    assert "çõ" in first.title
    assert first.published_at == datetime(2018, 9, 24, 22, 42, 40, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "Tue, 01 Dec 2026 04:00:00 GMT",
        "Mon, 30 Nov 2026 23:00:00 EST",
        "Mon, 30 Nov 2026 22:00:00 CST",
        "2026-12-01T05:00:00+01:00",
        "2026-12-01 04:00:00",
        "Ter, 01 Dez 2026 01:00:00 -0300",
        "mar., 01 déc. 2026 05:00:00 CET",
        "1 de diciembre de 2026 04:00",
        "Tue, 01 Dec 2026 12:00:00 GMT+8",
        "星期二, 01 十二月 2026 12:00:00 +0800",
    ],
)
def test_dates_are_read_in_any_zone_and_language(text):
    assert read_date(text) == datetime(2026, 12, 1, 4, tzinfo=UTC)


@pytest.mark.parametrize("text", ["", "yesterday", "01/02/2026", "12:30", "Thu, 01 Jan 1970 00:00:00 GMT", "9" * 50])
def test_an_unreadable_or_ambiguous_date_is_unknown(text):
    assert read_date(text) is None


@pytest.mark.parametrize("date", ["Tue, 01 Dec 2026 12:00:00 CST", "2026-12-01 12:00:00", "2026年12月1日 12:00"])
def test_a_chinese_feed_keeps_beijing_time(date):
    body = rss(item("台风登陆沿海", hours_ago=None, extra=f"<pubDate>{date}</pubDate>"), head="<language>en</language>")
    assert (only_item(body).published_at, only_item(body).language) == (datetime(2026, 12, 1, 4, tzinfo=UTC), "zh")


def test_a_feed_that_says_gb2312_may_use_all_of_gb18030():
    body = rss(item("堃山隧道通车"), encoding="gb18030").replace(b"gb18030", b"gb2312")
    assert only_item(body, content_type="text/xml").title == "堃山隧道通车"


def test_the_charset_may_come_from_the_reply_alone():
    body = rss(item("大桥通车"), encoding="gbk").partition(b"?>")[2]
    assert only_item(body, content_type="application/rss+xml; charset=GBK").title == "大桥通车"


def test_an_item_needs_only_a_title():
    found = only_item(rss("<item><title>Dam holds</title></item>", "<item><link>https://a.example/</link></item>"))
    assert (found.title, found.link, found.summary, found.published_at) == ("Dam holds", "", "", None)


def test_an_aggregator_s_items_belong_to_their_publishers():
    extra = '<source url="https://www.post.example">The Post</source>'
    extra += '<description>&lt;a href="x"&gt;Dam holds&lt;/a&gt; The Post</description>'
    found = only_item(rss(item("Dam holds - The Post", "news.aggregator.example", extra=extra)))
    assert (found.title, found.outlet, found.site, found.summary) == ("Dam holds", "The Post", "post.example", "")


def test_tagged_people_organisations_and_places_are_kept():
    tags = {"nyt_per": "Example, Ada", "nyt_org": "Dam Trust (UK)", "nyt_geo": "Lyon (France)", "des": "Floods"}
    extra = "".join(f'<category domain="http://tags.example/{kind}">{term}</category>' for kind, term in tags.items())
    found = only_item(rss(item("Dam holds", extra=extra)))
    assert (found.names, found.places) == (["Ada Example", "Dam Trust"], ["Lyon, France"])


def test_markup_leaves_summaries_and_tracking_leaves_links():
    entry = """<item><title>Q&amp;A: is 3 &lt; 4?</title><link>/a?id=7&amp;at_medium=RSS&amp;utm_source=x</link>
        <description><![CDATA[<p>One</p><p>two &amp; three</p>]]></description></item>"""
    found = only_item(rss(entry), url="https://wire.example/rss")
    assert (found.title, found.summary) == ("Q&A: is 3 < 4?", "One two & three")
    assert found.link == "https://wire.example/a?id=7"


def test_a_link_that_is_not_a_web_address_is_dropped():
    assert only_item(rss("<item><title>Dam holds</title><link>javascript:alert(1)</link></item>")).link == ""


def test_a_feed_that_is_not_well_formed_is_still_used():
    assert only_item(rss(item("Fish & chips dearer"))).title == "Fish & chips dearer"


def test_half_an_emoji_does_not_sink_a_feed():
    assert only_item(rss(item("Dam holds &#55357;&#xDE00;"))).title == "Dam holds"


def test_a_sitemap_may_give_a_bare_day():
    found = only_item(sitemap("Dam holds"))
    assert (found.title, found.outlet, found.published_at) == ("Dam holds", "The Map", datetime(2026, 3, 2, tzinfo=UTC))


def test_an_index_lists_its_sitemaps():
    assert parse_feed(sitemap_index("/a.xml"), url="https://map.example/").sitemaps == ["https://map.example/a.xml"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<!DOCTYPE html><html><body><p>Hello</p></body></html>", "a web page"),
        (b"", "not an RSS feed"),
        (b"<urlset><url><loc>https://a.example/</loc></url></urlset>", "no headlines"),
        (b"<urlset><url>", "not well-formed"),
        (b'<!DOCTYPE rss [<!ENTITY a "aaaa">]><rss version="2.0"></rss>', "entities"),
        (b"<rss>" + b"<a/>" * MAX_TAGS, "limit"),
        (rss(item("Dam holds", extra="<category>a</category>" * 6000)), "An item"),
        (b"\n" * 100_000 + b"<rss/>", "not an RSS feed"),
    ],
    ids=range(8),
)
def test_what_is_no_feed_is_refused_with_its_cause(body, cause):
    with pytest.raises(UserError, match=cause):
        parse_feed(body)


def test_a_reply_that_spells_a_path_does_not_open_that_file(tmp_path):
    (path := tmp_path / "local.xml").write_bytes(rss(item("Local secret")))
    with pytest.raises(UserError):
        parse_feed(str(path).encode())


def test_the_hosts_of_an_outlet_are_one_site():
    assert site_of("https://feeds.wire.co.uk/a") == site_of("http://www.wire.co.uk/") == "wire.co.uk"


@pytest.mark.parametrize("site", ["wire.or.jp", "wire.ac.uk", "wire.com.br", "192.0.2.7", "localhost"])
def test_a_site_is_more_than_a_public_suffix(site):
    assert site_of(f"https://{site}:8443/news") == site


@given(
    st.sampled_from([rss(item("Dam holds")), sitemap("Dam holds")]),
    st.integers(0, 400),
    st.binary(max_size=8) | st.sampled_from([b"&#0;", b"&#xd800;", b"&#99999999999;", b"<![", b"<item>", b"//["]),
)
def test_a_damaged_feed_is_read_or_refused_but_never_crashes(body, position, damage):
    with suppress(UserError):
        for found in parse_feed(body[:position] + damage + body[position:]).items:
            assert b"\0" not in (found.title + found.link + found.summary).encode()


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("utf-16", "utf-16"),
        ("utf-16", "utf-16-be"),
        ("utf-8", "utf-8-sig"),
        ("utf-8", "cp1252"),
        ("iso-8859-1", "latin-1"),
        ("unheard-of", "utf-8"),
    ],
)
def test_a_feed_is_read_whether_or_not_its_declaration_is_true(declared, actual):
    title = "Café owners in Montréal say the fête is over"
    document = rss(item(title)).decode().partition("?>")[2]
    assert only_item(f'<?xml version="1.0" encoding="{declared}"?>{document}'.encode(actual)).title == title
