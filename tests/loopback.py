"""A small web server on loopback, whose replies a test writes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        route = self.server.routes.get(self.path.partition("?")[0], lambda request: request.reply(status=404))
        with suppress(ConnectionError):  # the client may rightly hang up
            self.reply(route) if isinstance(route, bytes) else route(self)

    def reply(self, body=b"", status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes: dict[str, bytes | Callable] = {}
        self.requests: list[Handler] = []

    def serve(self, path, route):
        """Answer at `path` with these bytes, or by calling `route(request)`. Returns the address."""
        self.routes[path] = route
        return f"http://127.0.0.1:{self.server_port}{path}"


@contextmanager
def running_server() -> Iterator[Server]:
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
