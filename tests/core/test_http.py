import gzip
import socket
import time
from datetime import UTC, datetime, timedelta

import pytest
from requests_hardened import ip_filter_adapter

from tests.loopback import running_server
from twitrank.core.http import Refused, Unanswered, Unreachable, guarded_session, retry_after, route_to


@pytest.fixture
def server():
    with running_server() as server:
        yield server


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_private_server_is_never_contacted_by_default(server, host):
    address = server.serve("/", b"inside").replace("127.0.0.1", host)
    with pytest.raises(Refused, match="TWITRANK_ALLOW_PRIVATE_ADDRESSES"):
        guarded_session().get(address)
    assert server.requests == []


def test_the_setting_lets_a_private_server_be_read(server):
    assert guarded_session(allow_private=True).get(server.serve("/", b"inside")).content == b"inside"


@pytest.mark.parametrize("host", ["10.1.2.3", "192.168.0.9", "172.16.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"])
def test_the_address_check_refuses_every_private_range(host):
    with pytest.raises(Refused):
        route_to(f"https://{host}/")


def test_a_public_server_cannot_redirect_to_a_private_one(server, monkeypatch):
    check = ip_filter_adapter.filter_host

    def only_the_first_server_is_public(host, port, **options):
        return host if port == server.server_port else check(host, port, **options)

    monkeypatch.setattr(ip_filter_adapter, "filter_host", only_the_first_server_is_public)
    with running_server() as inside:
        target = inside.serve("/", b"inside")
        with pytest.raises(Refused, match="private network"):
            guarded_session().get(server.serve("/", lambda request: request.reply(status=302, Location=target)))
        assert (len(server.requests), inside.requests) == (1, [])


@pytest.mark.parametrize(("target", "cause"), [("/", "redirected more than"), ("file:///feed.xml", "not a valid")])
def test_endless_and_foreign_redirects_are_refused(server, target, cause):
    address = server.serve("/", lambda request: request.reply(status=302, Location=target))
    with pytest.raises(Refused, match=cause):
        guarded_session(allow_private=True).get(address)


def test_the_size_limit_counts_unpacked_bytes(server):
    address = server.serve("/", lambda request: request.reply(gzip.compress(bytes(2_000_000)), Content_Encoding="gzip"))
    with pytest.raises(Refused, match="limit of 1 MB"):
        guarded_session(allow_private=True, size_limit=1_000_000).get(address)


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_headers_or_body_runs_out_of_time(server, opening):
    def drip(request):
        request.wfile.write(opening)
        for _ in range(500):
            request.wfile.write(b"x")
            time.sleep(0.02)

    with pytest.raises(Unreachable, match="too long"):
        guarded_session(allow_private=True, time_limit=0.2).get(server.serve("/", drip))


def test_a_reply_that_breaks_off_is_not_taken_as_whole(server):
    address = server.serve("/", lambda request: request.reply(b"half", Content_Length=100))
    with pytest.raises(Unreachable, match="broke off"):
        guarded_session(allow_private=True).get(address)


def test_retry_after_is_read_in_both_spellings():
    assert retry_after({"Retry-After": "Wed, 21 Oct 2026 07:28:00 GMT"}) == datetime(2026, 10, 21, 7, 28, tzinfo=UTC)
    assert retry_after({"Retry-After": "600"}) > datetime.now(UTC) + timedelta(seconds=500)
    assert retry_after({"Retry-After": "soon"}) is retry_after({}) is None


@pytest.fixture
def proxy(server, monkeypatch):
    """A proxy that alone can resolve names."""
    resolve = socket.getaddrinfo

    def without_dns(host, *args, **options):
        if not host[0].isdigit():
            raise socket.gaierror
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", without_dns)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    return server


def test_a_proxy_is_given_the_name_that_only_it_can_resolve(proxy):
    proxy.serve("http://news.example/feed", b"headlines")
    assert guarded_session().get("http://news.example/feed").content == b"headlines"


@pytest.mark.parametrize("host", ["127.0.0.1", "intranet", "wiki.internal"])
def test_a_proxy_is_not_asked_for_a_private_server(proxy, host):
    with pytest.raises(Refused, match="private network"):
        guarded_session().get(f"http://{host}/")
    assert proxy.requests == []


def test_a_lost_reply_is_told_from_a_request_that_never_arrived(server):
    session = guarded_session(allow_private=True, time_limit=0.05)
    with pytest.raises(Unanswered):
        session.get(server.serve("/", lambda request: time.sleep(0.3)))
    with running_server() as stopped:
        address = stopped.serve("/", b"")
    with pytest.raises(Unreachable) as failure:
        session.get(address)
    assert not isinstance(failure.value, Unanswered)
