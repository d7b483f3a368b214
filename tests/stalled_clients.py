"""Clients that ask for something and then stop reading, or stop in the middle of asking."""

import socket
from contextlib import ExitStack, contextmanager


@contextmanager
def stalled_clients(site, session, downloads, half_requests=0):
    request = (
        f"GET /imports/posts.csv HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: sessionid={session.cookies['sessionid']}\r\n"
    )
    with ExitStack() as clients:
        for number in range(downloads + half_requests):
            client = clients.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.settimeout(60)
            client.connect(("127.0.0.1", site.port))
            client.sendall(request.encode())
            if number < downloads:
                client.sendall(b"\r\n")
                assert client.recv(12) == b"HTTP/1.1 200"
        yield
