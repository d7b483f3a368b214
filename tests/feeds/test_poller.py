import errno
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from judging.feeds import subscriptions
from judging.feeds.headlines import headline_texts
from judging.feeds.models import Feed, Headline
from judging.feeds.poller import INTERVAL
from judging.feeds.subscriptions import PRESETS
from tests.feeds.documents import item, rss, sitemap, sitemap_index
from twitrank.jobs.models import Job


@pytest.fixture
def poll(run_jobs):
    def poll(address):
        feed = subscriptions.add_feed(address)
        run_jobs()
        feed.refresh_from_db()
        return feed

    return poll


def wait_of(feed):
    return Job.objects.active().get(key=feed.job_key).next_run_at - timezone.now()


def test_an_added_feed_is_read_and_then_scheduled(as_admin, server, run_jobs):
    as_admin.post("/feeds/", {"url": server.serve("/rss", rss(item("Dam holds")))})
    run_jobs()
    feed = Feed.objects.get()
    assert (feed.name, feed.headline_count, headline_texts("en")) == ("The Wire", 1, ["Dam holds"])
    assert INTERVAL - timedelta(minutes=2) < wait_of(feed) <= INTERVAL
    assert ">Live<" in as_admin.get("/feeds/").text


def test_validators_go_back_verbatim_and_a_304_changes_nothing(server, poll):
    etag, date = 'W/"v1"', "Mon, 2 Mar 2026 12:00:00 GMT"

    def conditional(request):
        if (request.headers["If-None-Match"], request.headers["If-Modified-Since"]) == (etag, date):
            return request.reply(status=304)
        request.reply(rss(item(f"Dam holds, day {len(server.requests)}")), ETag=etag, Last_Modified=date)

    address = server.serve("/rss", conditional)
    *_, feed = [poll(address) for _ in range(3)]
    assert (len(server.requests), Headline.objects.count(), feed.error, feed.stale) == (3, 1, "", False)


def test_a_headline_is_stored_once_however_many_of_the_outlet_s_feeds_carry_it(server, poll):
    for path, site in (("/home", "www.wire.example"), ("/world", "wire.example"), ("/other", "post.example")):
        poll(server.serve(path, rss(item("Dam holds", site))))
    assert sorted(Headline.objects.values_list("site", flat=True)) == ["post.example", "wire.example"]


def test_a_feed_is_stale_by_its_items_whatever_its_build_date(as_admin, server, poll):
    head = f"<lastBuildDate>{timezone.now().isoformat()}</lastBuildDate>"
    items = item("Old news", hours_ago=900), item("Undated", hours_ago=None), item("Misdated", hours_ago=-9000)
    feed = poll(server.serve("/rss", rss(*items, head=head)))
    assert feed.stale and ">Stale<" in as_admin.get("/feeds/").text
    assert Headline.objects.get(text="Undated").published_at == feed.newest_item_at


def test_the_real_frozen_feed_is_stale(shared, server, poll):
    assert poll(server.serve("/rss", (shared / "samples/feeds/cnn-stale.xml").read_bytes())).stale


def test_a_feed_without_dates_goes_stale_when_nothing_new_comes(server, poll):
    address = server.serve("/rss", rss(item("Undated", hours_ago=None)))
    assert not poll(address).stale
    Feed.objects.update(newest_item_at=timezone.now() - timedelta(days=5))
    assert poll(address).stale


def test_an_index_is_followed_and_never_taken_as_unchanged(server, poll):
    index = sitemap_index(server.serve("/a.xml", sitemap("Dam holds")), server.serve("/b.xml", sitemap("Road opens")))
    feed = poll(server.serve("/index.xml", lambda request: request.reply(index, ETag='"same"')))
    assert (headline_texts("en"), feed.etag) == (["Dam holds", "Road opens"], "")


def test_a_failing_feed_shows_its_cause_backs_off_and_recovers(as_admin, server, poll):
    address = server.serve("/rss", lambda request: request.reply(status=404))
    *_, feed = [poll(address) for _ in range(3)]
    assert "no feed at this address" in as_admin.get("/feeds/").text
    assert wait_of(feed) > 3 * INTERVAL
    feed = poll(server.serve("/rss", rss(item("Dam holds"))))
    assert (feed.error, feed.failures) == ("", 0)


def test_retry_after_is_honoured(server, poll):
    feed = poll(server.serve("/rss", lambda request: request.reply(status=429, Retry_After=7200)))
    assert wait_of(feed) > timedelta(minutes=115)


def test_a_private_address_is_refused_by_default(server, settings, poll):
    settings.ALLOW_PRIVATE_ADDRESSES = False
    assert "private network" in poll(server.serve("/rss", rss(item("Inside")))).error
    assert server.requests == []


@pytest.mark.parametrize("address", ["file:///feed.xml", "ftp://wire.example/rss", "https://a:b@wire.example/", "a b"])
def test_an_unfit_address_is_not_saved(as_admin, address):
    assert "errorlist" in as_admin.post("/feeds/", {"url": address}).text
    assert not Feed.objects.exists()


def test_presets_take_one_click_and_a_second_adds_nothing(as_admin):
    as_admin.post("/feeds/presets/", {"name": "CNN"})
    assert Feed.objects.get().url.endswith("sitemap/news.xml")
    as_admin.post("/feeds/presets/", {"name": "all"})
    assert Feed.objects.count() == Job.objects.count() == len(PRESETS) == 6


def test_pausing_stops_the_polls_and_removing_keeps_the_headlines(as_admin, server, poll):
    feed = poll(server.serve("/rss", rss(item("Dam holds"))))
    as_admin.post(f"/feeds/{feed.pk}/", {"action": "pause"})
    assert not Job.objects.active().exists() and ">Paused<" in as_admin.get("/feeds/").text
    as_admin.post(f"/feeds/{feed.pk}/", {"action": "check"})
    assert Job.objects.active().count() == 1
    as_admin.post(f"/feeds/{feed.pk}/", {"action": "remove"})
    assert (Feed.objects.count(), Job.objects.active().count(), Headline.objects.count()) == (0, 0, 1)


def test_the_page_s_queries_do_not_grow_with_its_feeds(as_admin, count_queries):
    subscriptions.add_feed("https://one.example/rss")
    few = count_queries(as_admin, "/feeds/")
    for number in range(4):
        subscriptions.add_feed(f"https://more.example/{number}")
    assert count_queries(as_admin, "/feeds/") == few


def test_a_feed_outlives_a_full_disk(as_admin, server, run_jobs, monkeypatch):
    full = Mock(side_effect=OSError(errno.ENOSPC, "No space left on device"))
    monkeypatch.setattr("judging.feeds.poller.store_news", full)
    feed = subscriptions.add_feed(server.serve("/rss", rss(item("Dam holds"))))
    run_jobs(may_fail=True)
    assert "disk is full" in as_admin.get("/feeds/").text
    assert wait_of(feed) <= INTERVAL
