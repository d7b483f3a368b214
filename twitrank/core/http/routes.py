"""Which servers may be reached, and by way of which proxy."""

import re
import socket
import ssl
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
from requests.utils import DEFAULT_CA_BUNDLE_PATH, prepend_scheme_if_needed, select_proxy
from requests_hardened.ip_filter import InvalidIPAddress, filter_host

from twitrank.core.http.errors import explain

_LOCAL_NAME = re.compile(r"^[^.]*$|\.(?:local|localhost|localdomain|internal|intranet|lan|corp|home|arpa)$")


class Route(NamedTuple):
    """How the session would reach a server, for a client that cannot use the session."""

    proxy: str | None
    address: str  # to connect to, if there is no proxy
    trusted: str  # a file or folder of certificates

    def certificates(self) -> ssl.SSLContext:
        if Path(self.trusted).is_dir():
            return ssl.create_default_context(capath=self.trusted)
        return ssl.create_default_context(cafile=self.trusted)


def route_to(url: str, *, allow_private: bool = False) -> Route:
    """By the environment's proxies and certificates. Connects to nothing itself."""
    environment = requests.Session().merge_environment_settings(url, {}, None, None, None)
    host, proxy = urlsplit(url).hostname or "", select_proxy(url, environment["proxies"])
    trusted = environment["verify"] if isinstance(environment["verify"], str) else DEFAULT_CA_BUNDLE_PATH
    address = host if allow_private else public_address(host, by_proxy=bool(proxy))
    return Route(proxy and prepend_scheme_if_needed(proxy, "http"), address, trusted)


def public_address(host: str, *, by_proxy: bool) -> str:
    """Behind a proxy, only the proxy may know outside names. A name that we know as private is refused all the same."""
    try:
        return filter_host(host, 0, allow_loopback=False).strip("[]")
    except (requests.RequestException, ValueError) as error:
        if not (by_proxy and isinstance(error.__cause__, socket.gaierror)):
            raise explain(error, host) from error
        if _LOCAL_NAME.search(host.rstrip(".")):
            raise explain(InvalidIPAddress(), host) from error
        return host
