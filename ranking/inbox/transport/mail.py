"""Sends the e-mails that Apprise writes. Its own SMTP client would connect to any address, and keep the cause."""

import smtplib
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from apprise import NotifyFormat
from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from ranking.inbox.addresses import Target
from ranking.inbox.transport.errors import Rejected, Unavailable, Undelivered
from twitrank.core.http import Refused, RequestFailed
from twitrank.core.http.routes import public_address
from twitrank.core.translation import gettext

_FIRST_LASTING_CODE = 500
_HEADERS = {"Auto-Submitted": "auto-generated"}  # so that nobody's out-of-office reply comes back


class _Connection(smtplib.SMTP):
    """Connects to the very address that was checked, while the certificate is still held against the name."""

    def __init__(self, name: str, address: str, tls: ssl.SSLContext | None, time_limit: float) -> None:
        super().__init__(local_hostname=socket.gethostname(), timeout=time_limit)
        self._host, self._address, self._tls = name, address, tls
        self.timed_out = False

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        plain = socket.create_connection((self._address, port), timeout)
        return self._tls.wrap_socket(plain, server_hostname=host) if self._tls else plain

    @contextmanager
    def deadline(self) -> Iterator[None]:
        """A socket's timeout starts again with each byte, so a server that drips its reply would never meet it."""
        timer = threading.Timer(self.timeout * 2, self._cut_off)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _cut_off(self) -> None:
        self.timed_out = True
        if sock := self.sock:
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)


@sensitive_variables()
def post(target: Target, title: str, body: str, time_limit: float) -> None:
    mail, host = target.plugin, target.own_server
    try:
        address = host.strip("[]") if settings.ALLOW_PRIVATE_ADDRESSES else public_address(host, by_proxy=False)
    except RequestFailed as error:
        raise Rejected(str(error)) if isinstance(error, Refused) else Unavailable(str(error)) from None
    tls = _tls(mail.verify_certificate) if mail.secure else None
    server = _Connection(host, address, tls if mail.secure_mode == "ssl" else None, time_limit)
    try:
        with closing(server):
            with server.deadline():
                _open(server, mail, tls)
            _send_each(server, mail, title, body)
            with suppress(OSError), server.deadline():
                server.quit()
    except (OSError, UnicodeError) as error:  # smtplib's own errors are of the first kind
        raise _explain(TimeoutError() if server.timed_out else error, target) from None


def _tls(verify: bool) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _open(server: _Connection, mail: Any, tls: ssl.SSLContext | None) -> None:
    code, greeting = server.connect(mail.smtp_host, int(mail.port))
    if code != 220:
        raise smtplib.SMTPConnectError(code, greeting)
    if mail.secure_mode == "starttls":
        server.starttls(context=tls)
    if mail.user and mail.password:
        server.login(mail.user, mail.password)


def _send_each(server: _Connection, mail: Any, title: str, body: str) -> None:
    """A recipient who is refused holds up no other, and nobody who has the message is sent it again."""
    people = {"to": mail.targets, "cc": mail.cc, "bcc": mail.bcc, "reply_to": mail.reply_to, "names": mail.names}
    emails = mail.prepare_emails(
        title, body, mail.from_addr, notify_format=NotifyFormat.TEXT, headers=_HEADERS | mail.headers, **people
    )
    refusal: OSError | None = None
    for email in emails:
        if not (recipients := [address for address in email.to_addrs if not mail.is_delivered(address)]):
            continue
        try:
            with server.deadline():
                refused = server.sendmail(mail.from_addr[1], recipients, email.body)
        except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as error:
            refusal = error
            continue
        for address in set(recipients) - refused.keys():
            mail.mark_delivered(address)
        refusal = smtplib.SMTPRecipientsRefused(refused) if refused else refusal
    if refusal:
        raise refusal


def _explain(error: Exception, target: Target) -> Undelivered:
    host = target.own_server
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return _refusal(gettext("{host} refused a recipient", host=host), *min(error.recipients.values()), target)
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return _refusal(
            gettext("{host} refused the name or password", host=host), error.smtp_code, error.smtp_error, target
        )
    if isinstance(error, smtplib.SMTPResponseException):
        return _refusal(
            gettext("{host} did not take the message", host=host), error.smtp_code, error.smtp_error, target
        )
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return Unavailable(gettext("{host} took too long to answer.", host=host))
    if isinstance(error, smtplib.SMTPServerDisconnected):
        return Unavailable(gettext("{host} broke off its reply.", host=host))
    if isinstance(error, smtplib.SMTPException):
        return Rejected(
            gettext("{host} does not offer the encryption or the sign-in that the address asks for.", host=host)
        )
    if isinstance(error, UnicodeError):
        return Rejected(
            gettext("The server’s name is not valid, or the name, password or a recipient is not in ASCII.")
        )
    if isinstance(error, ssl.SSLError):
        return Unavailable(
            gettext("A secure connection to {host} could not be made. Its certificate may be invalid.", host=host)
        )
    return Unavailable(gettext("{host} could not be reached.", host=host))


def _refusal(what: str, code: int, said: bytes | str, target: Target) -> Undelivered:
    words = target.quote(said.decode(errors="replace") if isinstance(said, bytes) else said)
    return (Rejected if code >= _FIRST_LASTING_CODE else Undelivered)(
        gettext("{what} (SMTP {code}): {words}", what=what, code=code, words=words)
    )
