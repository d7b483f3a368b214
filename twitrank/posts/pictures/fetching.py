"""Fetches pictures in threads of their own. A page's request never waits for a host: it asks again.

A request that waited would hold one of the six connections that a browser keeps, which the desk needs for grades.
Each host has its own queue and its own few threads, so a slow one holds up only its own pictures.
"""

import logging
import threading
from collections import deque
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import connections, transaction

from twitrank.core.http import Refused, RequestFailed, guarded_session
from twitrank.core.translation import gettext
from twitrank.platforms.records import PICTURE_LISTS
from twitrank.posts.models import Post
from twitrank.posts.pictures import cache

TIME_LIMIT = 10.0
SIZE_LIMIT = 15_000_000
_THREADS_A_HOST = 4
_MOST_HOSTS = 16
_LONGEST_QUEUE = 200
_AFTER_AN_OUTAGE, _AFTER_A_REFUSAL = timedelta(minutes=2), timedelta(hours=6)

logger = logging.getLogger(__name__)


class Wanted(NamedTuple):
    url: str
    post: int
    page: str  # the post's own address


@dataclass
class _Host:
    queue: deque[Wanted] = field(default_factory=deque)
    urls: set[str] = field(default_factory=set)  # queued, or being fetched
    threads: int = 0


_hosts: dict[str, _Host] = {}
_hosts_lock = threading.Lock()
_finishing = threading.Lock()  # one picture at a time takes memory, a core and a database connection


def ask_for(wanted: Wanted) -> None:
    """Returns at once. If too much is being fetched it does nothing, and the page's next request tries again."""
    name = wanted.url.split("/")[2].lower()
    with _hosts_lock:
        if name not in _hosts and len(_hosts) >= _MOST_HOSTS:
            return
        host = _hosts.setdefault(name, _Host())
        if wanted.url in host.urls or len(host.queue) >= _LONGEST_QUEUE:
            return
        host.queue.append(wanted)
        host.urls.add(wanted.url)
        if host.threads < _THREADS_A_HOST:
            host.threads += 1
            threading.Thread(target=_work_through, args=[name], name="pictures", daemon=True).start()


def _work_through(name: str) -> None:
    while wanted := _next_from(name):
        try:
            _fetch(wanted)
        except Exception:
            logger.exception("A picture from %s could not be stored.", name)
        with _hosts_lock:
            _hosts[name].urls.remove(wanted.url)


def _next_from(name: str) -> Wanted | None:
    with _hosts_lock:
        host = _hosts[name]
        if host.queue:
            return host.queue.popleft()
        host.threads -= 1
        if not host.threads:
            del _hosts[name]
        return None


def _fetch(wanted: Wanted) -> None:
    from twitrank.posts.pictures.encoding import NotAPicture, reencode  # Pillow, which most requests do not need

    try:
        content = _download(wanted)
        with _finishing:
            _store(wanted, *reencode(content))
    except (RequestFailed, NotAPicture) as error:
        logger.info("A picture is not shown: %s", error)
        with _finishing:
            _store(
                wanted, retry_after=_AFTER_A_REFUSAL if isinstance(error, Refused | NotAPicture) else _AFTER_AN_OUTAGE
            )


def _download(wanted: Wanted) -> bytes:
    allow_private = settings.ALLOW_PRIVATE_ADDRESSES
    with guarded_session(allow_private=allow_private, time_limit=TIME_LIMIT, size_limit=SIZE_LIMIT) as session:
        # Some hosts want to know the page that a picture belongs to.
        reply = session.get(wanted.url, headers={"Accept": "image/*", "Referer": wanted.page or None})
    if reply.status_code != 200:
        may_pass = reply.status_code >= 500 or reply.status_code in (408, 429)
        raise (RequestFailed if may_pass else Refused)(
            gettext("Its host answered with status {status_code}.", status_code=reply.status_code)
        )
    return reply.content


def _store(wanted: Wanted, small: bytes = b"", large: bytes = b"", retry_after: timedelta | None = None) -> None:
    """Unless the post has been erased meanwhile."""
    try:
        with transaction.atomic():
            lists = Post.objects.select_for_update().filter(pk=wanted.post).values_list(*PICTURE_LISTS).first()
            if wanted.url in cache.urls_in(lists or ()):
                cache.keep(wanted.url, small, large, retry_after)
    finally:
        connections.close_all()
