from email.utils import format_datetime
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from judging.feeds.models import Headline
from judging.sources import trials
from tests.fake_platforms.service import ago
from tests.loopback import running_server
from twitrank.posts.models import Post


def feed(published):
    item = f"<item><title>Ferries stay in port</title><pubDate>{format_datetime(published)}</pubDate></item>"
    return f'<rss version="2.0"><channel><title>Wire</title>{item}</channel></rss>'.encode()


def test_every_source_is_tried_at_no_cost_and_nothing_is_stored(transactional_db, x, bluesky, mastodon, monkeypatch):
    for service in (bluesky, mastodon):
        service.publish(service.join("wire_desk", "news"), "#news of the harbour")
    bluesky.stream.starts_at, out = 0, StringIO()
    with running_server() as outlets:
        offered = {"Fresh": feed(ago(hours=1)), "Frozen": feed(ago(days=400)), "Gone": lambda it: it.reply(status=410)}
        monkeypatch.setattr(trials, "PRESETS", {name: outlets.serve(f"/{name}", at) for name, at in offered.items()})
        with pytest.raises(CommandError, match="These do not work: Frozen, Gone"):
            call_command("check", "--sources", stdout=out)
    lines = [" ".join(line.partition(":")[0].split()) for line in out.getvalue().splitlines()[1:]]
    assert lines == [
        *("works Bluesky", "works Bluesky's timelines", "works Bluesky's stream"),
        *("works Mastodon", "works Mastodon's search", "works Mastodon's timelines", "works X"),
        *("works Fresh", "FAILS Frozen", "FAILS Gone"),
    ]
    assert [request.path for request in x.requests] == ["/2/usage/tweets"]
    assert not Post.objects.exists()
    assert not Headline.objects.exists()


def test_without_the_option_nothing_is_contacted(mastodon):
    call_command("check", stdout=StringIO())
    assert mastodon.requests == []
