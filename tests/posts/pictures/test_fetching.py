import io
import threading
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from PIL import Image

from tests.loopback import running_server
from tests.posts.pictures.hosts import address, drawn, fetched, packed, post_showing, wait_for_fetches
from twitrank.platforms.records import Deletion
from twitrank.posts.models import CachedPicture
from twitrank.posts.pictures import cache, fetching
from twitrank.posts.pictures.encoding import NotAPicture, reencode
from twitrank.posts.removal import remove_posts
from twitrank.posts.store import store


def opened(content):
    return Image.open(io.BytesIO(content))


def held_until(released):
    return lambda request: released.wait(20) and request.reply(drawn())


def test_a_picture_is_fetched_once_for_all_posts_and_drawn_anew(host, as_reader):
    url = host.serve("/a.png", drawn((3000, 2000)) + b"<script>")
    post, repost = post_showing(url, id="7"), post_showing(url)
    assert as_reader.get(address(post, url)).status_code == 202
    small, large = fetched(as_reader, post, url), fetched(as_reader, repost, url, "large")
    assert (small["Content-Type"], small["Cache-Control"]) == ("image/jpeg", "private, max-age=3600")
    assert (opened(small.content).size, opened(large.content).size) == ((560, 373), (1731, 1154))
    assert b"<script>" not in large.content
    assert [request.headers["Referer"] for request in host.requests] == ["https://x.com/i/status/7"]


def test_only_a_picture_that_the_post_has_is_fetched_and_only_for_those_who_may_read(host, as_reader, settings):
    url, other = host.serve("/a.png", drawn()), host.serve("/b.png", drawn())
    post = post_showing(url)
    post_showing(other)
    assert fetched(as_reader, post, other).status_code == 404
    assert fetched(Client(), post, url).status_code == 302
    assert host.requests == []
    settings.PUBLIC = True
    assert fetched(Client(), post, url).status_code == 200


@pytest.mark.parametrize("setting", ["FETCH_PICTURES", "ALLOW_PRIVATE_ADDRESSES"])
def test_nothing_is_fetched_where_a_setting_forbids_it(host, as_reader, settings, setting):
    setattr(settings, setting, False)
    url = host.serve("/a.png", drawn())
    assert fetched(as_reader, post_showing(url), url).status_code == 204
    assert host.requests == []


@pytest.mark.parametrize(
    ("route", "hours"),
    [
        (lambda request: request.reply(status=404), 6),
        (lambda request: request.reply(status=503), 0),
        (lambda request: threading.Event().wait(0.6), 0),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', 6),
        (drawn()[:60], 6),
        (drawn() + bytes(20_000), 6),
    ],
    ids=["gone", "down", "slow", "svg", "cut off", "too large"],
)
def test_a_dead_picture_is_not_asked_for_again_until_later(host, as_reader, monkeypatch, route, hours):
    monkeypatch.setattr(fetching, "TIME_LIMIT", 0.5)
    monkeypatch.setattr(fetching, "SIZE_LIMIT", 10_000)
    url = host.serve("/a.png", route)
    post = post_showing(url)
    assert [fetched(as_reader, post, url).status_code for _ in range(2)] == [204, 204]
    assert len(host.requests) == 1
    assert round((CachedPicture.objects.get().retry_at - timezone.now()) / timedelta(hours=1)) == hours
    host.serve("/a.png", drawn())
    CachedPicture.objects.update(retry_at=timezone.now())
    assert fetched(as_reader, post, url).status_code == 200


def test_a_host_that_hangs_holds_up_no_request_and_no_other_host(host, as_reader):
    released = threading.Event()
    urls = [host.serve(f"/{number}.png", held_until(released)) for number in range(12)]
    with running_server() as quick:
        post = post_showing(*urls, url := quick.serve("/a.png", drawn()))
        assert {as_reader.get(address(post, each)).status_code for each in urls * 2} == {202}
        for _ in range(200):
            if (status := as_reader.get(address(post, url)).status_code) == 200:
                break
            released.wait(0.05)
        assert status == 200 and len(host.requests) <= 4
        released.set()
        wait_for_fetches()
    assert len(host.requests) == 12


def test_the_cache_stays_within_its_bound(db, settings):
    settings.PICTURE_CACHE_MB = 1
    for number in range(7):
        cache.keep(f"https://files.example/{number}", b"s", bytes(300_000))
    assert [cache.read(f"https://files.example/{number}", "small") for number in range(7)] == [None] * 4 + [b"s"] * 3


@pytest.mark.parametrize("erase", [lambda post: store([Deletion("x", "7")]), lambda post: remove_posts([post.pk])])
def test_a_post_takes_its_pictures_out_of_the_cache(host, as_reader, erase):
    urls = [host.serve(f"/{number}.png", drawn()) for number in range(3)]
    card = {"link": "https://pell.example/", "card_picture": packed(urls[1])}
    post = post_showing(urls[0], id="7", quote_of="5", quoted_pictures=packed(urls[2]), **card)
    assert {fetched(as_reader, post, url).status_code for url in urls} == {200}
    erase(post)
    assert {fetched(as_reader, post, url).status_code for url in urls} == {404}
    assert not CachedPicture.objects.exists()


def test_a_quoted_posts_pictures_leave_the_cache_with_it(host, as_reader):
    own, quoted = host.serve("/a.png", drawn()), host.serve("/b.png", drawn())
    post = post_showing(own, quote_of="5", quoted_pictures=packed(quoted))
    assert {fetched(as_reader, post, url).status_code for url in (own, quoted)} == {200}
    store([Deletion("x", "5")])
    assert [each.pk for each in CachedPicture.objects.all()] == [cache.picture_key(own)]


def test_a_picture_that_arrives_after_its_post_was_erased_is_not_kept(host, as_reader):
    released = threading.Event()
    url = host.serve("/a.png", held_until(released))
    assert as_reader.get(address(post_showing(url, id="7"), url)).status_code == 202
    store([Deletion("x", "7")])
    released.set()
    wait_for_fetches()
    assert len(host.requests) == 1 and not CachedPicture.objects.exists()


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "L"), ("JPEG", "CMYK"), ("PNG", "P"), ("GIF", "P"), ("WEBP", "RGB"), ("AVIF", "RGB")]
)
def test_the_usual_formats_are_read(kind, mode):
    assert opened(reencode(drawn(kind=kind, mode=mode, colour=0)).small).size == (80, 60)


def test_a_picture_comes_upright_on_white_and_without_the_place_where_it_was_taken():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "At home on Quay Street"
    large = reencode(drawn(kind="JPEG", exif=exif)).large
    assert opened(large).size == (60, 80) and b"Quay" not in large
    assert opened(reencode(drawn(mode="RGBA", colour=(0, 0, 0, 0))).small).getpixel((5, 5)) == (255, 255, 255)


def test_a_long_strip_stays_legible_and_its_preview_shows_the_top():
    small, large = reencode(drawn((400, 5000)))
    assert (opened(small).size, opened(large).size) == ((373, 560), (400, 5000))


@pytest.mark.parametrize(
    "content",
    [drawn((6000, 6000), 0, mode="1"), drawn(kind="TIFF"), drawn(kind="JPEG") + b"\xff\xda" * 600, b""],
    ids=["pixels", "format", "scans", "empty"],
)
def test_what_is_past_a_limit_is_not_decoded(content):
    with pytest.raises(NotAPicture):
        reencode(content)
