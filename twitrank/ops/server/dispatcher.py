"""Hands each request to the threads of its lane. Waitress alone has one queue, which four slow requests stop."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.http import StreamingHttpResponse
from django.urls import Resolver404, resolve
from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher

from twitrank.core.lanes import Lane, lane_of

# Threads share one core, so each busy one slows the rest. A second lets a lane go on while the first waits for data.
_THREADS = {Lane.PAGES: 4, Lane.GRADES: 2, Lane.SEARCHES: 2}
_LONGEST_ROUTE = 200


class LaneDispatcher:
    def __init__(self) -> None:
        self._pools = {lane: ThreadedTaskDispatcher() for lane in _THREADS}
        for lane, pool in self._pools.items():
            pool.set_thread_count(_THREADS[lane])

    def add_task(self, channel: HTTPChannel) -> None:
        request = channel.requests[0]
        lane = Lane.PAGES if request.error else _lane_at(request.path[:_LONGEST_ROUTE])
        if lane is Lane.WAITING:
            threading.Thread(target=_serve_and_disconnect, args=[channel], daemon=True).start()
        else:
            self._pools[lane].add_task(channel)

    def shutdown(self) -> None:
        for pool in self._pools.values():
            pool.shutdown()


@lru_cache(maxsize=1024)
def _lane_at(path: str) -> Lane:
    try:
        return lane_of(resolve(path).func)
    except Resolver404:
        return Lane.PAGES


def _serve_and_disconnect(channel: HTTPChannel) -> None:
    try:
        channel.service()
    finally:
        connections.close_all()


class Application(WSGIHandler):
    """Downloads take turns at the processor, and a paused one holds no connection, so none may keep a cursor."""

    _turn = threading.Lock()

    def get_response(self, request: Any) -> Any:
        response = super().get_response(request)
        if type(response) is StreamingHttpResponse:  # waitress sends a file without a thread
            response.streaming_content = self._in_turns(iter(response))
        return response

    def _in_turns(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        connections.close_all()
        while True:
            with self._turn:
                piece = next(pieces, None)
                connections.close_all()
            if piece is None:
                return
            yield piece
