"""Limits on the time that a reply takes, and on its size."""

import http.client
import io
import socket
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from twitrank.core.http.errors import Refused, RequestFailed, explain
from twitrank.core.translation import gettext

TIME_LIMIT = 20.0  # seconds to connect, and again for the whole reply
SIZE_LIMIT = 10_000_000  # bytes of a reply, once unpacked


class _DeadlineReader(io.RawIOBase):
    """Makes a socket's timeout cover the whole reply. Otherwise a server that drips bytes never times out."""

    def __init__(self, sock: socket.socket, stream: io.RawIOBase) -> None:
        self._sock, self._stream = sock, stream
        self._deadline = time.monotonic() + (sock.gettimeout() or TIME_LIMIT)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        remaining = self._deadline - time.monotonic()
        if remaining <= 0:
            raise TimeoutError
        self._sock.settimeout(remaining)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        self.fp = io.BufferedReader(_DeadlineReader(sock, self.fp.detach()))


class _TimedConnection(HTTPConnection):
    response_class = _TimedResponse


class _TimedSecureConnection(HTTPSConnection):
    response_class = _TimedResponse


class _LimitedResponse(requests.Response):
    def __init__(self, response: requests.Response, host: str, size_limit: int) -> None:
        vars(self).update(vars(response))
        self._host, self._size_limit = host, size_limit

    def iter_content(self, *args: Any, **kwargs: Any) -> Iterator[Any]:
        size = 0
        for chunk in super().iter_content(*args, **kwargs):
            size += len(chunk)
            if size > self._size_limit:
                self.close()
                raise Refused(
                    gettext(
                        "{host} sent more than the limit of {limit:g} MB.",
                        host=self._host,
                        limit=self._size_limit / 1000000.0,
                    )
                )
            yield chunk


class LimitedAdapter(HTTPAdapter):
    time_limit = TIME_LIMIT
    size_limit = SIZE_LIMIT

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        pool.ConnectionCls = _TimedSecureConnection if pool.scheme == "https" else _TimedConnection
        return pool

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> requests.Response:
        host = urlsplit(request.url or "").hostname or ""
        kwargs["timeout"] = self.time_limit
        try:
            response = _LimitedResponse(super().send(request, *args, **kwargs), host, self.size_limit)
            response.content  # noqa: B018 (read here, so that a reply that breaks off is explained)
        except RequestFailed:
            raise
        except requests.RequestException as error:
            raise explain(error, host) from error
        return response
