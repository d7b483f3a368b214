"""Adding and scheduling feeds. Each has a recurring job of its own, so a dead one holds up no other."""

from collections.abc import Collection

from django.db import transaction

from judging.feeds import tasks
from judging.feeds.models import Feed
from twitrank.core.translation import gettext
from twitrank.jobs.models import Job
from twitrank.jobs.queue import cancel, enqueue
from twitrank.text.languages import guess_language

# The outlets that are offered in one click.
PRESETS = {
    "The New York Times": "https://rss.nytimes.com/services/xml/rss/nyt/HomePage.xml",
    "CNN": "https://www.cnn.com/sitemap/news.xml",  # rss.cnn.com still answers, with items from 2023
    "The Wall Street Journal": "https://feeds.content.dowjones.io/public/rss/RSSWorldNews",  # feeds.a.dj.com froze
    "BBC News": "https://feeds.bbci.co.uk/news/world/rss.xml",
    "The Guardian": "https://www.theguardian.com/world/rss",
    "中国新闻网": "https://www.chinanews.com.cn/rss/importnews.xml",
}


def add_presets(languages: Collection[str]) -> list[Feed]:
    """Add every offered outlet that writes in one of the languages."""
    return [add_feed(url, name) for name, url in PRESETS.items() if guess_language(name) in languages]


@transaction.atomic
def add_feed(url: str, name: str = "") -> Feed:
    feed, _ = Feed.objects.get_or_create(url=url, defaults={"name": name})
    check_now(feed)
    return feed


@transaction.atomic
def check_now(feed: Feed) -> None:
    """Also resumes a paused feed."""
    Feed.objects.filter(pk=feed.pk).update(paused=False, checked_at=None)
    enqueue(
        tasks.poll_feed,
        title=gettext("Check the feed {feed}", feed=feed)[:150],
        key=feed.job_key,
        arguments={"feed_id": feed.pk},
    )


@transaction.atomic
def pause(feed: Feed) -> None:
    Feed.objects.filter(pk=feed.pk).update(paused=True)
    for job in Job.objects.active().filter(key=feed.job_key):
        cancel(job)


@transaction.atomic
def remove(feed: Feed) -> None:
    """Its headlines stay in the corpus."""
    pause(feed)
    feed.delete()
