"""Bluesky's stream of every new and deleted post (Jetstream v2). It needs no key, and has no filter by words."""

import json
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from twitrank.core.http import TIME_LIMIT, RequestFailed, route_to
from twitrank.core.translation import gettext
from twitrank.files.json_values import Json
from twitrank.platforms.bluesky import parser
from twitrank.platforms.client import ClosedAccount, Subscription, with_text
from twitrank.platforms.errors import CursorTooOld, Outage
from twitrank.platforms.records import PostRecord, Record

MAX_ACCOUNTS = 150  # the service takes 10,000, but servers refuse an address much over 8 kB
MAX_BATCH = 2000
OVERLAP_MICROSECONDS = 5_000_000  # each instance sees an event at a slightly different time

# When the service repairs its copy of an account, it sends the account's whole history as if it were new.
_HISTORY_AFTER = timedelta(days=1)
_CLOSED_FOR_GOOD = ("deleted", "takendown")
_STILL_PUBLIC = ("desynchronized", "throttled")


class Jetstream:
    """Its cursor is a time, in microseconds. An event's number means nothing to another instance of the service."""

    def __init__(self, connection: ClientConnection, cursor: int | None) -> None:
        self._connection = connection
        self.cursor = cursor

    def read(self, seconds: float) -> list[Record | ClosedAccount]:
        items: list[Record | ClosedAccount] = []
        deadline = time.monotonic() + seconds
        while len(items) < MAX_BATCH and (left := deadline - time.monotonic()) > 0:
            try:
                items += self._read_frame(self._connection.recv(timeout=left))
            except TimeoutError:
                break
            except WebSocketException:
                if items:
                    break
                raise Outage(gettext("Bluesky's stream broke off.")) from None
        return items

    def _read_frame(self, frame: str | bytes) -> list[Record | ClosedAccount]:
        try:
            event = json.loads(frame)["payload"]
            seen = datetime.fromisoformat(event["time"])
            self.cursor = max(self.cursor or 0, round(seen.timestamp() * 1e6))
            if "account" in event:
                return list(_closed(event))
            return [record for record in with_text(parser.records(event)) if not _is_history(record, seen)]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return []  # anyone can publish a malformed record, and it must not stop the stream


def _closed(event: Json) -> Iterator[ClosedAccount]:
    status = event["account"].get("status")
    if not event["account"]["active"] and status not in _STILL_PUBLIC:
        yield ClosedAccount(event["did"], for_good=status in _CLOSED_FOR_GOOD)


def _is_history(record: Record, seen: datetime) -> bool:
    return isinstance(record, PostRecord) and seen - (record.created_at or seen) > _HISTORY_AFTER


@contextmanager
def open_stream(subscription: Subscription) -> Iterator[Jetstream]:
    """With no accounts, or too many to name, this is the whole stream."""
    cursor, accounts = subscription.cursor, subscription.accounts
    parameters = [("collections", parser.POSTS), ("kinds", "commit"), ("kinds", "account")]
    parameters += [("dids", did) for did in accounts if len(accounts) <= MAX_ACCOUNTS]
    parameters += [("cursor", str(max(cursor - OVERLAP_MICROSECONDS, 0)))] if cursor is not None else []
    with ExitStack() as stack:
        try:
            connection = _connect(stack, f"{subscription.url}?{urlencode(parameters)}", subscription.allow_private)
        except InvalidStatus as error:
            if b"CursorTooOld" in (error.response.body or b""):
                raise CursorTooOld(
                    gettext("Bluesky's stream no longer has the posts since the last connection.")
                ) from None
            raise Outage(
                gettext("Bluesky's stream answered with status {status_code}.", status_code=error.response.status_code)
            ) from None
        except RequestFailed as error:
            raise Outage(gettext("Bluesky's stream is out of reach: {error}", error=error)) from None
        except ssl.SSLError:
            raise Outage(gettext("Bluesky's stream is out of reach: its certificate could not be verified.")) from None
        except (OSError, WebSocketException, ValueError):
            raise Outage(gettext("Bluesky's stream is out of reach.")) from None
        yield Jetstream(connection, cursor)


def _connect(stack: ExitStack, url: str, allow_private: bool) -> ClientConnection:
    parts = urlsplit(url)
    secure = parts.scheme == "wss"
    route = route_to(parts._replace(scheme="https" if secure else "http").geturl(), allow_private=allow_private)
    sock = None
    if not route.proxy:
        # Our own socket goes to the address that was checked, and keeps the library from following redirects.
        port = parts.port or (443 if secure else 80)
        sock = stack.enter_context(socket.create_connection((route.address, port), TIME_LIMIT))
        sock.settimeout(None)
    certificates = route.certificates() if secure else None
    return stack.enter_context(connect(url, sock=sock, proxy=route.proxy, ssl=certificates, close_timeout=1))
