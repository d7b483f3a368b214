import io
import threading

from PIL import Image

from tests.factories import make_post
from twitrank.platforms.pictures import Picture, pack
from twitrank.posts.pictures.cache import picture_key


def drawn(size=(80, 60), colour="red", kind="PNG", mode="RGB", **options):
    out = io.BytesIO()
    Image.new(mode, size, colour).save(out, kind, **options)
    return out.getvalue()


def packed(*urls, **details):
    return pack(Picture(url, **details) for url in urls)


def post_showing(*urls, **fields):
    return make_post(pictures=packed(*urls), **fields)


def address(post, url, size="small"):
    return f"/pictures/{post.pk}/{picture_key(url)}/{size}.jpg"


def wait_for_fetches():
    for thread in threading.enumerate():
        if thread.name == "pictures":
            thread.join()


def fetched(client, post, url, size="small"):
    """The reply that a page gets in the end."""
    client.get(address(post, url, size))
    wait_for_fetches()
    return client.get(address(post, url, size))
