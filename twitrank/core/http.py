"""The one HTTP session for feeds and platforms: no private addresses, and a limit on time and size.

The checks sit in the transport adapter, so they hold for every redirect, and for libraries that are handed the session.
"""

import http.client
import io
import socket
import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress, filter_host
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, ReadTimeoutError

from twitrank.core.errors import UserError

TIME_LIMIT = 20.0  # seconds to connect, and again for the whole reply
SIZE_LIMIT = 10_000_000  # bytes of a reply, once unpacked
MAX_REDIRECTS = 5


class RequestFailed(UserError, requests.RequestException):
    """No usable reply came. A reply with an error status is still a reply, and is returned."""


class Refused(RequestFailed):
    """We would not make the request, or take its reply. Trying again will not help."""


class Unreachable(RequestFailed):
    """The server is down, slow or unknown. It may work later."""


def guarded_session(
    *, allow_private: bool = False, time_limit: float = TIME_LIMIT, size_limit: int = SIZE_LIMIT
) -> requests.Session:
    """A session whose replies are read in full, and which fails only with `RequestFailed`."""
    session = _Session()
    session.max_redirects = MAX_REDIRECTS
    session.headers["User-Agent"] = "TwitRank (news reader)"
    for scheme in ("http", "https"):
        adapter = _LimitedAdapter() if allow_private else _PublicAdapter(scheme == "https")
        adapter.time_limit, adapter.size_limit = time_limit, size_limit
        session.mount(f"{scheme}://", adapter)
    return session


def public_address(host: str) -> str:
    """The address to connect to, for a client that cannot use the session. Connects to nothing itself."""
    try:
        return filter_host(host, 0, allow_loopback=False).strip("[]")
    except (requests.RequestException, ValueError) as error:
        raise _explain(error, host) from error


def retry_after(headers: Mapping[str, str]) -> datetime | None:
    """When a Retry-After header, in seconds or as a date, says to come back."""
    value = headers.get("Retry-After", "").strip()
    try:
        if value.isdigit():
            return datetime.now(UTC) + timedelta(seconds=int(value))
        when = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return when if when.tzinfo else when.replace(tzinfo=UTC)


def _explain(error: Exception, host: str) -> RequestFailed:
    if isinstance(error, InvalidIPAddress):
        return Refused(f"{host} is on a private network. To allow that, set TWITRANK_ALLOW_PRIVATE_ADDRESSES=1.")
    if isinstance(error, requests.TooManyRedirects):
        return Refused(f"{host} redirected more than {MAX_REDIRECTS} times.")
    if isinstance(error, ValueError):
        return Refused("That address, or one that it redirects to, is not a valid http or https address.")
    if isinstance(error, requests.Timeout) or any(isinstance(cause, ReadTimeoutError) for cause in error.args):
        return Unreachable(f"{host} took too long to answer.")
    if isinstance(error, requests.exceptions.SSLError):
        return Unreachable(f"A secure connection to {host} could not be made. Its certificate may be invalid.")
    if isinstance(error.__cause__, socket.gaierror):
        return Unreachable(f"The name {host} could not be found. Check its spelling, and this machine's network.")
    return Unreachable(f"{host} could not be reached, or broke off its reply.")


class _Session(requests.Session):
    def request(self, method: Any, url: Any, *args: Any, **kwargs: Any) -> requests.Response:
        host = ""
        try:
            host = urlsplit(url).hostname or ""
            return super().request(method, url, *args, **kwargs)
        except RequestFailed:
            raise
        except (requests.RequestException, HTTPError, ValueError) as error:
            raise _explain(error, host) from error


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
                raise Refused(f"{self._host} sent more than the limit of {self._size_limit / 1e6:g} MB.")
            yield chunk


class _LimitedAdapter(HTTPAdapter):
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
            raise _explain(error, host) from error
        return response


class _PublicAdapter(_LimitedAdapter, IPFilterAdapter):
    """Connects to the very address that it checked, so a name cannot change its answer in between."""
