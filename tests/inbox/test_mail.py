import socket
import threading
import time
from contextlib import suppress

import pytest
from aiosmtpd.smtp import AuthResult

from ranking.inbox.destinations import add_destination
from ranking.inbox.models import Delivery
from tests.inbox.messages import send_alert
from tests.inbox.servers import running_mailbox

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:Session.login_data")]


def test_an_e_mail_is_plain_text_with_the_headline_as_its_subject(mailbox, deliver, settings):
    send_alert("成都发生地震 <b>5.1</b>", to=[add_destination(mailbox.url())])
    deliver()

    [email] = mailbox.emails
    assert (email["Subject"], email["To"]) == ("Floods: 成都发生地震 <b>5.1</b>", "desk@example.org")
    assert email.get_content_type() == "text/plain"
    lines = ["成都发生地震 <b>5.1</b>", "River Watch, 3 sources", f"{settings.BASE_URL}/news/events/7/"]
    assert email.get_content().splitlines() == lines


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Fire\r\nBcc: spy@example.org\r\n\r\n.\r\n", "Fire Bcc: spy@example.org ."),
        ("Fire\u2028Bcc: spy@example.org\x85", "Fire Bcc: spy@example.org"),
        ("=?utf-8?q?Fire=0ABcc:_spy?=", "= ?utf-8?q?Fire=0ABcc:_spy?="),
    ],
)
def test_a_post_forges_no_header(mailbox, deliver, text, subject):
    send_alert(text, to=[add_destination(mailbox.url())])
    deliver()

    [email] = mailbox.emails
    assert (email["Subject"], email["Bcc"]) == (f"Floods: {subject}", None)
    assert mailbox.envelopes[0].rcpt_tos == ["desk@example.org"]
    assert len(email.get_content().splitlines()) == 3


def test_a_refused_recipient_is_tried_again_and_the_others_are_not(mailbox, deliver):
    mailbox.refusals["full@example.org"] = "452 4.2.2 Mailbox is full"
    send_alert(to=[add_destination(mailbox.url("full@example.org,desk@example.org"))])

    assert deliver()[0].message == "127.0.0.1 refused a recipient (SMTP 452): 4.2.2 Mailbox is full"
    mailbox.refusals.clear()
    deliver()
    assert [envelope.rcpt_tos for envelope in mailbox.envelopes] == [["desk@example.org"], ["full@example.org"]]
    assert Delivery.objects.get().state == "delivered"


def test_an_unknown_recipient_is_given_up(mailbox, deliver):
    mailbox.refusals["desk@example.org"] = "550 5.1.1 No such user"
    send_alert(to=[add_destination(mailbox.url())])

    assert [deliver()[0].state for _ in range(3)] == ["waiting", "waiting", "failed"]


def test_a_server_that_hangs_is_left(mailbox, deliver, impatient):
    mailbox.hangs = True
    send_alert(to=[add_destination(mailbox.url())])

    assert deliver()[0].message == "127.0.0.1 took too long to answer."


def test_a_server_that_drips_its_greeting_is_left(deliver, impatient):
    def drip():
        with suppress(OSError), listener.accept()[0] as client:
            for _ in range(200):
                client.sendall(b"220-wait\r\n")
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        send_alert(to=[add_destination(f"mailto://127.0.0.1:{listener.getsockname()[1]}?from=a@example.org")])
        assert deliver()[0].message == "127.0.0.1 took too long to answer."


def test_a_private_mail_server_is_refused_on_sending(mailbox, deliver, settings):
    send_alert(to=[add_destination(mailbox.url())])
    settings.ALLOW_PRIVATE_ADDRESSES = False

    assert "127.0.0.1 is on a private network" in deliver()[0].message
    assert mailbox.envelopes == []


def check_password(server, session, envelope, mechanism, given):
    return AuthResult(success=given.password == b"p@ssword", handled=False)


@pytest.mark.parametrize("mode", ["starttls", "ssl"])
def test_it_signs_in_over_tls_to_a_server_whose_certificate_holds(deliver, tls, monkeypatch, mode):
    def outcome(password, host="localhost"):
        Delivery.objects.all().delete()
        url = mailbox.url(scheme="mailtos", login=f"desk:{password}@", host=host)
        send_alert(to=[add_destination(f"{url}&mode={mode}")])
        return deliver()[-1].message

    options = {"tls_context": tls[0]} if mode == "starttls" else {"ssl_context": tls[0], "auth_require_tls": False}
    with running_mailbox(authenticator=check_password, **options) as mailbox:
        assert "certificate may be invalid" in outcome("p%40ssword")
        monkeypatch.setenv("SSL_CERT_FILE", str(tls[1]))
        assert "certificate may be invalid" in outcome("p%40ssword", host="127.0.0.1")
        assert "localhost refused the name or password (SMTP 535)" in outcome("wrong")
        assert outcome("p%40ssword") == "Delivered 1 message."


def test_it_does_not_fall_back_to_the_clear(mailbox, deliver):
    send_alert(to=[add_destination(mailbox.url(scheme="mailtos"))])

    assert "does not offer the encryption" in deliver()[0].message
    assert mailbox.envelopes == []
