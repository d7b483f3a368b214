"""A webhook and a mail server on loopback, which a test can make refuse or hang."""

import asyncio
import email
import email.policy
import json
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from typing import NamedTuple

from aiosmtpd.controller import Controller

from tests.loopback import Handler
from tests.site import free_port


class Call(NamedTuple):
    path: str
    headers: object
    body: bytes
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class _HookHandler(Handler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append(Call(self.path, self.headers, body, time.time()))
        with suppress(ConnectionError):
            (self.server.replies.pop(0) if self.server.replies else self.server.usual_reply)(self)

    do_GET = do_POST


def reply(body=b"", status=200, **headers):
    return lambda request: request.reply(body, status, **headers)


def hang(request):
    request.server.over.wait(60)


class Webhook(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _HookHandler)
        self.calls: list[Call] = []
        self.replies = []  # for the next calls
        self.usual_reply = reply(b"ok")
        self.over = threading.Event()
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"json://127.0.0.1:{self.server_port}/hooks/s3cret-path"

    @property
    def messages(self):
        return [call.json["message"] for call in self.calls]


@contextmanager
def running_webhook(tls=None):
    with Webhook() as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.over.set()
            server.shutdown()


class Mailbox:
    def __init__(self):
        self.envelopes = []
        self.refusals = {}  # by recipient
        self.hangs = False
        self.port = free_port()

    def url(self, to="desk@example.org", scheme="mailto", login="", host="127.0.0.1"):
        return f"{scheme}://{login}{host}:{self.port}?from=twitrank@example.org&to={to}"

    @property
    def emails(self):
        return [email.message_from_bytes(each.content, policy=email.policy.default) for each in self.envelopes]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.hangs:
            await asyncio.sleep(60)
        envelope.at = time.time()
        self.envelopes.append(envelope)
        return "250 OK"


@contextmanager
def running_mailbox(**options):
    mailbox = Mailbox()
    controller = Controller(mailbox, "127.0.0.1", mailbox.port, ready_timeout=30, server_hostname="mail", **options)
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


def certified(folder):
    """A server's TLS context for `localhost`, and the file of its certificate."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate
