"""Bluesky's stream of every new and deleted post (Jetstream v2). It needs no key, and has no filter by words."""

import json
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode, urlsplit

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from twitrank.core.http import TIME_LIMIT, RequestFailed, public_address
from twitrank.platforms.bluesky import parser
from twitrank.platforms.client import Subscription, with_text
from twitrank.platforms.errors import CursorTooOld, Outage
from twitrank.platforms.records import Record

MAX_ACCOUNTS = 150  # the service takes 10,000, but servers refuse an address much over 8 kB
MAX_BATCH = 2000


class Jetstream:
    def __init__(self, connection: ClientConnection, cursor: int | None) -> None:
        self._connection = connection
        self.cursor = cursor  # the last event that was read

    def read(self, seconds: float) -> list[Record]:
        records: list[Record] = []
        deadline = time.monotonic() + seconds
        while len(records) < MAX_BATCH and (left := deadline - time.monotonic()) > 0:
            try:
                records += self._records(self._connection.recv(timeout=left))
            except TimeoutError:
                break
            except WebSocketException:
                if records:
                    break
                raise Outage("Bluesky's stream broke off.") from None
        return with_text(records)

    def _records(self, frame: str | bytes) -> list[Record]:
        try:
            event = json.loads(frame)["payload"]
            if self.cursor is not None and event["seq"] <= self.cursor:  # a cursor is inclusive
                return []
            self.cursor = int(event["seq"])
            return list(parser.records(event))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return []  # anyone can publish a malformed record, and it must not stop the stream


@contextmanager
def open_stream(subscription: Subscription) -> Iterator[Jetstream]:
    """With no accounts, or too many to name, this is the whole stream."""
    url, cursor, accounts = subscription.url, subscription.cursor, subscription.accounts
    parameters = [("collections", parser.POSTS), ("kinds", "commit")]
    parameters += [("dids", did) for did in accounts if len(accounts) <= MAX_ACCOUNTS]
    parameters += [("cursor", str(cursor))] if cursor is not None else []
    parts = urlsplit(url)
    with ExitStack() as stack:
        try:
            host = parts.hostname if subscription.allow_private else public_address(parts.hostname or "")
            # Our own socket goes to the address that was checked, and keeps the library from following redirects.
            port = parts.port or (443 if parts.scheme == "wss" else 80)
            sock = stack.enter_context(socket.create_connection((host, port), TIME_LIMIT))
            sock.settimeout(None)
            connection = stack.enter_context(connect(f"{url}?{urlencode(parameters)}", sock=sock, close_timeout=1))
        except InvalidStatus as error:
            if b"CursorTooOld" in (error.response.body or b""):
                raise CursorTooOld("Bluesky's stream no longer has the posts since the last connection.") from None
            raise Outage(f"Bluesky's stream answered with status {error.response.status_code}.") from None
        except RequestFailed as error:
            raise Outage(f"Bluesky's stream is out of reach: {error}") from None
        except (OSError, WebSocketException, ValueError):
            raise Outage("Bluesky's stream is out of reach.") from None
        yield Jetstream(connection, cursor)
