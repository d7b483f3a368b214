"""More web processes on the same socket, since one Python process uses one core."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from twitrank.core.processes import start_child, stop_children
from twitrank.ops.server.web import serve_pages

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 2  # and so between the starts of one that keeps dying


@contextmanager
def extra_servers(listener: socket.socket, count: int) -> Iterator[None]:
    """One that dies is replaced. Windows cannot hand a socket down this way, so it has none."""
    descriptor, stopping = listener.fileno(), threading.Event()
    start = partial(start_child, serve_inherited, descriptor=descriptor, pass_fds=[descriptor])
    servers = [start() for _ in range(count if os.name == "posix" else 0)]

    def replace_the_dead() -> None:
        while servers and not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            for place, server in enumerate(servers):
                if server.poll() is not None:
                    logger.error("A web process ended with status %s, and is being replaced.", server.returncode)
                    stop_children([server])
                    servers[place] = start()

    watcher = threading.Thread(target=replace_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        stop_children(servers)


def serve_inherited(descriptor: int) -> None:
    serve_pages(socket.socket(fileno=descriptor))
