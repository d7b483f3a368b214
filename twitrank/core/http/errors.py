"""Why a request brought no reply, in words for an admin."""

import socket

import requests
from requests_hardened.ip_filter import InvalidIPAddress
from urllib3.exceptions import MaxRetryError, ReadTimeoutError

from twitrank.core.errors import UserError

MAX_REDIRECTS = 5


class RequestFailed(UserError, requests.RequestException):
    """No usable reply came. A reply with an error status is still a reply, and is returned."""


class Refused(RequestFailed):
    """We would not make the request, or take its reply. Trying again will not help."""


class Unreachable(RequestFailed):
    """The server is down, slow or unknown. It may work later."""


class Unanswered(Unreachable):
    """The server got the request, and may have acted on it, but its reply did not arrive."""


def explain(error: Exception, host: str) -> RequestFailed:
    if isinstance(error, InvalidIPAddress):
        return Refused(f"{host} is on a private network. To allow that, set TWITRANK_ALLOW_PRIVATE_ADDRESSES=1.")
    if isinstance(error, requests.TooManyRedirects):
        return Refused(f"{host} redirected more than {MAX_REDIRECTS} times.")
    if isinstance(error, ValueError):
        return Refused("That address, or one that it redirects to, is not a valid http or https address.")
    if isinstance(error, requests.ConnectTimeout):
        return Unreachable(f"{host} took too long to answer.")
    if isinstance(error, requests.Timeout) or any(isinstance(cause, ReadTimeoutError) for cause in error.args):
        return Unanswered(f"{host} took too long to answer.")
    if isinstance(error, requests.exceptions.ProxyError):
        return Unreachable(f"The proxy could not be reached, or would not connect to {host}. Check HTTPS_PROXY.")
    if isinstance(error, requests.exceptions.SSLError):
        return Unreachable(f"A secure connection to {host} could not be made. Its certificate may be invalid.")
    if isinstance(error.__cause__, socket.gaierror):
        return Unreachable(f"The name {host} could not be found. Check its spelling, and this machine's network.")
    if any(isinstance(cause, MaxRetryError) for cause in error.args):  # urllib3 wraps only failures to connect
        return Unreachable(f"{host} could not be reached.")
    return Unanswered(f"{host} broke off its reply.")
