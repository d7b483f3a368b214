"""Small feeds and sitemaps for tests."""

from datetime import timedelta
from email.utils import format_datetime

from django.utils import timezone


def item(title, site="wire.example", hours_ago=1.0, extra=""):
    when = timezone.now() - timedelta(hours=hours_ago or 0)
    date = f"<pubDate>{format_datetime(when)}</pubDate>" if hours_ago else ""
    return f"<item><title>{title}</title><link>https://{site}/story</link>{date}{extra}</item>"


def rss(*items, head="", encoding="utf-8"):
    channel = f"<channel><title>The Wire</title>{head}{''.join(items)}</channel>"
    return f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0">{channel}</rss>'.encode(encoding)


def sitemap(title, date="2026-03-02"):
    return f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"><url><loc>https://map.example/story</loc><n:news>
        <n:publication><n:name>The Map</n:name><n:language>en</n:language></n:publication>
        <n:publication_date>{date}</n:publication_date><n:title>{title}</n:title></n:news></url></urlset>""".encode()


def sitemap_index(*addresses):
    entries = "".join(f"<sitemap><loc>{address}</loc></sitemap>" for address in addresses)
    return f'<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</sitemapindex>'.encode()
