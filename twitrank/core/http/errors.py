"""Why a request brought no reply, in words for an admin."""

import socket

import requests
from requests_hardened.ip_filter import InvalidIPAddress
from urllib3.exceptions import MaxRetryError, ReadTimeoutError

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext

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
        return Refused(
            gettext("{host} is on a private network. To allow that, set TWITRANK_ALLOW_PRIVATE_ADDRESSES=1.", host=host)
        )
    if isinstance(error, requests.TooManyRedirects):
        return Refused(gettext("{host} redirected more than {limit} times.", host=host, limit=MAX_REDIRECTS))
    if isinstance(error, ValueError):
        return Refused(gettext("That address, or one that it redirects to, is not a valid http or https address."))
    if isinstance(error, requests.ConnectTimeout):
        return Unreachable(gettext("{host} took too long to answer.", host=host))
    if isinstance(error, requests.Timeout) or any(isinstance(cause, ReadTimeoutError) for cause in error.args):
        return Unanswered(gettext("{host} took too long to answer.", host=host))
    if isinstance(error, requests.exceptions.ProxyError):
        return Unreachable(
            gettext("The proxy could not be reached, or would not connect to {host}. Check HTTPS_PROXY.", host=host)
        )
    if isinstance(error, requests.exceptions.SSLError):
        return Unreachable(
            gettext("A secure connection to {host} could not be made. Its certificate may be invalid.", host=host)
        )
    if isinstance(error.__cause__, socket.gaierror):
        return Unreachable(
            gettext("The name {host} could not be found. Check its spelling, and this machine's network.", host=host)
        )
    if any(isinstance(cause, MaxRetryError) for cause in error.args):  # urllib3 wraps only failures to connect
        return Unreachable(gettext("{host} could not be reached.", host=host))
    return Unanswered(gettext("{host} broke off its reply.", host=host))
