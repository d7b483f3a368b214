"""The web server: waitress, in one or more processes that share a socket."""

import gc
import os
import socket
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse

from twitrank.core.errors import UserError
from twitrank.core.processes import Child, start_child
from twitrank.jobs.status import watch_redis
from twitrank.jobs.uploads import MAX_UPLOAD_BYTES
from twitrank.ops.signals import web_starting

_FORM_OVERHEAD_BYTES = 16 * 1024**2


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
    application = get_wsgi_application()
    _warm_up()
    waitress.serve(
        application,
        sockets=[listener],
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


def serve_inherited(descriptor: int) -> None:
    serve_pages(socket.socket(fileno=descriptor))


def start_more_servers(listener: socket.socket, count: int) -> list[Child]:
    """One Python process uses one core. Windows cannot hand a socket down this way, so it keeps to one."""
    descriptor = listener.fileno()
    return [
        start_child(serve_inherited, descriptor=descriptor, pass_fds=[descriptor])
        for _ in range(count if os.name == "posix" else 0)
    ]
