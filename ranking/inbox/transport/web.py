"""Sends Apprise's HTTP requests through the guarded session.

Apprise has no setting for this: each plugin calls the `requests` module by name. So in the plugins that TwitRank uses,
that name is given to a stand-in, which also keeps what the server said, where Apprise would only log it.
"""

import sys
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partialmethod
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from ranking.inbox.addresses import Target
from ranking.inbox.transport.errors import Rejected, Unavailable, Undelivered
from twitrank.core.http import Refused, RequestFailed, guarded_session, retry_after
from twitrank.core.translation import gettext

_SIZE_LIMIT = 1_000_000
_REASON_FIELDS = ("description", "errmsg", "msg", "error")  # Telegram's, DingTalk's, Feishu's, Slack's and Teams'
# DingTalk and Feishu say "busy" or "too many" by a code in the reply, whatever the status.
_TOO_MANY_CODES = {"errcode": (-1, 130101, 410100), "code": (11232, 230020)}


@dataclass
class _Exchange:
    session: requests.Session
    last: requests.Response | RequestFailed | None = None
    failed: requests.Response | RequestFailed | None = None  # of several recipients, a later one may succeed


_exchange: ContextVar[_Exchange] = ContextVar("exchange")


class _GuardedRequests:
    codes, RequestException = requests.codes, requests.RequestException

    @sensitive_variables()
    def request(self, method: str, url: str, **options: Any) -> requests.Response:
        exchange = _exchange.get()
        # A redirect would drop the message and look like success, or take the secret headers to another server.
        options["allow_redirects"] = False
        try:
            exchange.last = exchange.session.request(method, url, **options)
        except RequestFailed as error:
            exchange.last = exchange.failed = error
            raise
        if exchange.last.status_code >= HTTPStatus.MULTIPLE_CHOICES:
            exchange.failed = exchange.last
        return exchange.last

    get, post = partialmethod(request, "GET"), partialmethod(request, "POST")


@sensitive_variables()
def post(target: Target, title: str, body: str, time_limit: float) -> None:
    vars(sys.modules[type(target.plugin).__module__])["requests"] = _GuardedRequests()
    limits: dict[str, Any] = {"time_limit": time_limit, "size_limit": _SIZE_LIMIT}
    with guarded_session(allow_private=settings.ALLOW_PRIVATE_ADDRESSES, **limits) as session:
        exchange = _Exchange(session)
        token = _exchange.set(exchange)
        try:
            if target.plugin.send(body=body, title=title):
                return
        finally:
            _exchange.reset(token)
    raise _explain(exchange.last if exchange.failed is None else exchange.failed, target)


def _explain(outcome: requests.Response | RequestFailed | None, target: Target) -> Undelivered:
    if outcome is None:
        return Rejected(gettext("Nothing was sent, since the address names no valid recipient."))
    if isinstance(outcome, RequestFailed):
        return Rejected(str(outcome)) if isinstance(outcome, Refused) else Unavailable(str(outcome))
    host, status = urlsplit(outcome.url).hostname, outcome.status_code
    if outcome.is_redirect:
        return Rejected(
            gettext(
                "{host} redirects to another address, which is not followed. Enter that address instead.", host=host
            )
        )
    # A webhook's reply is not quoted: it could be any server's, and often repeats the secret path.
    reply = {} if target.is_webhook else _reply(outcome)
    reason = next((reply[field] for field in _REASON_FIELDS if reply.get(field)), "")
    said = target.quote(str(reason.get("message", "") if isinstance(reason, dict) else reason))
    cause = gettext("{host} did not take the message (HTTP {status})", host=host, status=status) + (
        f": {said}" if said else "."
    )
    if status == HTTPStatus.TOO_MANY_REQUESTS or any(reply.get(f) in codes for f, codes in _TOO_MANY_CODES.items()):
        return Unavailable(cause, retry_after(outcome.headers))
    may_pass = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT
    return Undelivered(cause) if may_pass else Rejected(cause)


def _reply(response: requests.Response) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(reply := response.json(), dict):
            return reply
    return {} if "<" in response.text else {"error": response.text}  # Slack's webhooks answer in plain words
