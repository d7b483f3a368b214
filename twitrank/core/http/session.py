"""The checks sit in the transport adapter, so they hold for every redirect, and for libraries that get the session."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.utils import select_proxy
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.exceptions import HTTPError

from twitrank.core.http.errors import MAX_REDIRECTS, RequestFailed, explain
from twitrank.core.http.limits import SIZE_LIMIT, TIME_LIMIT, LimitedAdapter
from twitrank.core.http.routes import public_address


def guarded_session(
    *, allow_private: bool = False, time_limit: float = TIME_LIMIT, size_limit: int = SIZE_LIMIT
) -> requests.Session:
    """A session whose replies are read in full, and which fails only with `RequestFailed`."""
    session = _Session()
    session.max_redirects = MAX_REDIRECTS
    session.headers["User-Agent"] = "TwitRank (news reader)"
    for scheme in ("http", "https"):
        plain = LimitedAdapter()
        adapter = plain if allow_private else _PublicAdapter(secure=scheme == "https", by_proxy=plain)
        for each in (plain, adapter):
            each.time_limit, each.size_limit = time_limit, size_limit
        session.mount(f"{scheme}://", adapter)
    return session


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


class _Session(requests.Session):
    def request(self, method: Any, url: Any, *args: Any, **kwargs: Any) -> requests.Response:
        host = ""
        try:
            host = urlsplit(url).hostname or ""
            return super().request(method, url, *args, **kwargs)
        except RequestFailed:
            raise
        except (requests.RequestException, HTTPError, ValueError) as error:
            raise explain(error, host) from error


class _PublicAdapter(LimitedAdapter, IPFilterAdapter):
    """Connects to the very address that it checked, so a name cannot change its answer in between."""

    def __init__(self, *, secure: bool, by_proxy: LimitedAdapter) -> None:
        super().__init__(secure)
        self._by_proxy = by_proxy

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> requests.Response:
        url = request.url or ""
        if not select_proxy(url, kwargs.get("proxies")):
            return super().send(request, *args, **kwargs)
        public_address(urlsplit(url).hostname or "", by_proxy=True)
        return self._by_proxy.send(request, *args, **kwargs)  # which leaves the name to the proxy

    def close(self) -> None:
        self._by_proxy.close()
        super().close()
