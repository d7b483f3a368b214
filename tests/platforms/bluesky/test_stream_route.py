"""The stream takes the proxy and the certificates that requests would."""

import socket
import ssl
import subprocess
import threading
from contextlib import suppress

import pytest
from websockets.sync.server import serve

from tests.loopback import Handler, running_server
from twitrank.platforms.bluesky.stream import open_stream
from twitrank.platforms.client import Subscription
from twitrank.platforms.errors import Outage

HOST = "stream.example"


class Tunnel(Handler):
    def do_CONNECT(self):
        self.server.requests.append(self.path)
        with socket.create_connection(self.server.upstream) as upstream:
            self.send_response(200)
            self.end_headers()
            threading.Thread(target=relay, args=[upstream, self.connection], daemon=True).start()
            relay(self.connection, upstream)


def relay(source, target):
    with suppress(OSError):
        while data := source.recv(4096):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def test_the_stream_goes_through_the_proxy_and_trusts_the_named_certificates(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -addext subjectAltName=DNS:{HOST}"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    subscription = Subscription(f"wss://{HOST}/subscribe", allow_private=True)
    with serve(list, "127.0.0.1", 0, ssl=context) as service, running_server() as proxy:
        threading.Thread(target=service.serve_forever, daemon=True).start()
        proxy.RequestHandlerClass, proxy.upstream = Tunnel, service.socket.getsockname()
        monkeypatch.setenv("https_proxy", f"127.0.0.1:{proxy.server_port}")
        with pytest.raises(Outage, match="certificate"), open_stream(subscription):
            pass
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        with open_stream(subscription) as stream:
            assert stream.read(0.01) == []
    assert proxy.requests == [f"{HOST}:443"] * 2
