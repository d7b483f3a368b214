"""Keeps the live server's requests within their test.

A page's last request can outlive it. On PostgreSQL that request deadlocks with the emptying of the tables.
"""

from contextlib import closing
from threading import Condition


class RequestGate:
    """A WSGI application around another. It lets requests through only inside a `with`, which waits for them."""

    def __init__(self, application):
        self._application = application
        self._changed = Condition()
        self._is_open, self._under_way = False, 0

    def __enter__(self):
        self._is_open = True

    def __exit__(self, *exception):
        with self._changed:
            self._is_open = False
            assert self._changed.wait_for(lambda: not self._under_way, timeout=60), "a request outlived its test"

    def __call__(self, environ, start_response):
        with self._changed:
            is_admitted = self._is_open
            self._under_way += 1
        try:
            if is_admitted:
                with closing(self._application(environ, start_response)) as response:
                    yield from response
            else:
                start_response("503 Service Unavailable", [])
        finally:
            with self._changed:
                self._under_way -= 1
                self._changed.notify_all()
