"""The web server: waitress, on a socket that several processes may share."""

import gc
import socket
import sys
from typing import Any

import waitress
from django.conf import settings
from django.db import connections
from django.urls import reverse

from twitrank.core.errors import UserError
from twitrank.jobs.status import watch_redis
from twitrank.jobs.uploads import MAX_UPLOAD_BYTES
from twitrank.ops.server.dispatcher import Application, LaneDispatcher
from twitrank.ops.signals import web_starting

_FORM_OVERHEAD_BYTES = 16 * 1024**2
_BYTES_AHEAD_OF_A_DOWNLOAD = 256 * 1024
# A grade gives up the interpreter at each of its statements. By default a search would then keep it for 5 ms.
_SWITCH_SECONDS = 0.0003


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UserError(f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host.") from error


def serve_pages(listener: socket.socket) -> None:
    """Returns on Ctrl-C or SIGTERM."""
    watch_redis()
    proxy: dict[str, Any] = {}
    if settings.TRUSTED_PROXY:
        proxy = {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": "x-forwarded-for"}
    application = Application()
    _warm_up()
    sys.setswitchinterval(_SWITCH_SECONDS)
    waitress.serve(
        application,
        sockets=[listener],
        _dispatcher=LaneDispatcher(),
        outbuf_high_watermark=_BYTES_AHEAD_OF_A_DOWNLOAD,
        url_scheme="https" if settings.HTTPS else "http",  # the proxy in front ends TLS
        max_request_body_size=MAX_UPLOAD_BYTES + _FORM_OVERHEAD_BYTES,
        connection_limit=400,
        ident="TwitRank",
        **proxy,
    )


def _warm_up() -> None:
    """A failure is only logged, so that a damaged site still starts and can say what is wrong."""
    reverse("health")  # imports every view
    web_starting.send_robust(None)
    connections.close_all()
    gc.freeze()  # or each full collection would walk all that was loaded, and stall a request for 50 ms
