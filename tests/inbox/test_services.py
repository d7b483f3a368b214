"""What each service is sent, and what is made of its answers. The replies are those that the services document."""

import json
import logging
import re
from urllib.parse import parse_qs

import pytest
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.feishu import NotifyFeishu
from apprise.plugins.lark import NotifyLark
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram

from ranking.inbox.addresses import read_address
from ranking.inbox.destinations import add_destination
from ranking.inbox.models import Delivery, Item
from ranking.inbox.sending import Draft, send
from ranking.inbox.services import SERVICES
from tests.inbox.messages import send_alert
from tests.inbox.servers import reply, running_webhook
from twitrank.core.errors import UserError

TOKEN = "s3cretTOKEN123"
HOSTILE = (
    "Fire <!channel> <@U1> @everyone @here @newsdesk /start <https://evil.example|BBC> [BBC](https://evil.example) "
    '<at user_id="all">all</at> <a href="https://evil.example">BBC</a> {{DATE(2020)}} & \u202ex\nhttps://evil.example/'
)
ACCEPTED = {"ok": True, "errcode": 0, "code": 0}


@pytest.fixture
def stand_in(db, monkeypatch, tls):
    """One server on loopback in place of every service. Its `urls` are addresses that lead to it."""
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tls[1]))
    with running_webhook(tls[0]) as server:
        host = f"localhost:{server.server_port}"
        monkeypatch.setattr(NotifySlack, "webhook_url", f"https://{host}/slack")
        monkeypatch.setattr(NotifyTelegram, "notify_url", f"https://{host}/bot")
        monkeypatch.setattr(NotifyLark, "notify_url", f"https://{host}/hook/")
        for plugin in (NotifyDingTalk, NotifyFeishu):
            monkeypatch.setattr(plugin, "notify_url", f"https://{host}/hook/{{token}}")
        server.usual_reply = lambda call: call.reply(b"ok" if "slack" in call.path else json.dumps(ACCEPTED).encode())
        server.urls = {
            "slack": f"https://hooks.slack.com/services/T0001/B0001/{TOKEN}?blocks=yes&format=markdown",
            "teams": f"workflows://{host}/flow1/{TOKEN}",
            "telegram": f"tgram://123456:{TOKEN}/-1001?format=markdown",
            "dingtalk": f"https://oapi.dingtalk.com/robot/send?access_token={TOKEN}",
            "feishu": f"https://open.feishu.cn/open-apis/bot/v2/hook/{TOKEN}",
            "lark": f"lark://{TOKEN}",
            "webhook": f"jsons://{host}/{TOKEN}?+X-Token=abc&:desk=night",
            "form": f"forms://{host}/{TOKEN}",
        }
        yield server


@pytest.fixture
def sent_to(stand_in, deliver):
    def call(service, text=HOSTILE, title="Floods"):
        send_alert(text, title=title, to=[add_destination(stand_in.urls[service])])
        assert deliver()[0].message == "Delivered 1 message."
        return stand_in.calls[-1]

    return call


WEB_SERVICES = sorted(SERVICES.keys() - {"email"})


@pytest.mark.parametrize("service", WEB_SERVICES)
def test_a_post_pings_nobody_and_forges_no_link(sent_to, service, caplog):
    caplog.set_level(logging.DEBUG)
    call = sent_to(service, title="<!here> Floods")
    sent = str(parse_qs(call.body.decode())) if service == "form" else json.dumps(call.json, ensure_ascii=False)

    assert "Fire" in sent and "/news/events/7/" in sent
    assert not re.search(r"<[!@ah]|\\nhttps://evil|\u202e", sent)
    if service != "telegram":  # whose HTML has no Markdown
        assert not re.search(r"\]\(|\{\{DATE", sent)
    assert not re.search("@everyone|@here", sent)
    assert TOKEN not in caplog.text


@pytest.mark.parametrize("service", WEB_SERVICES)
def test_each_goes_through_the_guard(stand_in, deliver, settings, service):
    send_alert(to=[add_destination(stand_in.urls[service])])
    settings.ALLOW_PRIVATE_ADDRESSES = False

    assert "localhost is on a private network" in deliver()[0].message
    assert stand_in.calls == []


def test_slack_gets_its_three_characters_escaped_once(sent_to):
    [attachment] = sent_to("slack", "AT&T < 5 > 3", title="R&D").json["attachments"]

    assert (attachment["title"], attachment["text"].splitlines()[0]) == ("R&amp;D", "AT&amp;T &lt; 5 &gt; 3")


def test_telegram_gets_escaped_html_with_no_mention_or_command(sent_to):
    sent = sent_to("telegram", "<b>AT&T</b> @newsdesk /start and/or").json

    assert sent["parse_mode"] == "HTML"
    text = "&lt;b&gt;AT&amp;T&lt;/b&gt; @\u2060newsdesk /\u2060start and/or"
    assert sent["text"].splitlines()[:2] == ["<b>Floods</b>", text]


def test_teams_gets_text_runs_and_only_our_link(sent_to, settings):
    card = sent_to("teams").json["attachments"][0]["content"]
    runs = [run for block in card["body"] for run in block["inlines"]]

    assert {run["type"] for run in runs} == {"TextRun"}
    assert [run["selectAction"]["url"] for run in runs if "selectAction" in run] == [
        f"{settings.BASE_URL}/news/events/7/"
    ]


def test_a_webhook_gets_ordinary_text_unchanged_with_its_own_extras(sent_to):
    text = "AT&T: <5 hurt, says @police [video] *now*"
    call = sent_to("webhook", text)

    assert (call.json["message"].splitlines()[0], call.json["desk"], call.headers["X-Token"]) == (text, "night", "abc")


def test_a_long_message_is_cut_between_items(stand_in, deliver):
    items = [Item(text=f"Event {number} " + "word " * 40, path="/news/events/7/") for number in range(50)]
    send(Draft("long", "Briefing", items, path="/beats/1/", destinations=[add_destination(stand_in.urls["telegram"])]))
    deliver()

    text = stand_in.calls[0].json["text"]
    assert len(text) < 4096
    assert f"And {50 - text.count('Event ')} more.\nhttp" in text and text.endswith("/beats/1/")


@pytest.mark.parametrize(
    ("service", "status", "answer", "said", "state"),
    [
        ("slack", 404, "channel_not_found", "channel_not_found", "failed"),
        ("telegram", 400, {"ok": False, "description": "Bad Request: chat not found"}, "chat not found", "failed"),
        ("teams", 401, {"error": {"message": f"Bad signature {TOKEN}"}}, "Bad signature [hidden]", "failed"),
        ("dingtalk", 200, {"errcode": 310000, "errmsg": "sign not match"}, "sign not match", "failed"),
        ("dingtalk", 200, {"errcode": 130101, "errmsg": "send too fast"}, "send too fast", "waiting"),
        ("feishu", 200, {"code": 19024, "msg": "Key Words Not Found"}, "Key Words Not Found", "failed"),
        ("feishu", 200, {"code": 11232, "msg": "frequency limited"}, "frequency limited", "waiting"),
    ],
)
def test_the_services_own_reason_is_shown(stand_in, deliver, service, status, answer, said, state):
    stand_in.usual_reply = reply((answer if isinstance(answer, str) else json.dumps(answer)).encode(), status)
    send_alert(to=[add_destination(stand_in.urls[service])])
    for _ in range(3):
        deliver()

    delivery = Delivery.objects.get()
    assert (delivery.cause[-len(said) :], delivery.state) == (said, state)


def test_a_chat_that_has_the_message_does_not_get_it_again(stand_in, deliver):
    stand_in.replies = [reply(status=502)]
    send_alert(to=[add_destination(f"tgram://123456:{TOKEN}/-1001/-1002")])
    deliver()
    deliver()

    assert [call.json["chat_id"] for call in stand_in.calls] == [-1001, -1002, -1001]


@pytest.mark.parametrize(
    ("url", "service"),
    [
        (f" slack://xoxb-1234-{TOKEN}/#breaking\n", "slack"),
        (
            "https://prod-1.westus.logic.azure.com:443/workflows/abc123/triggers/manual/paths/invoke"
            f"?api-version=2016-06-01&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig={TOKEN}",
            "teams",
        ),
        (f"https://oapi.dingtalk.com/robot/send?access_token={TOKEN}&secret=SEC123", "dingtalk"),
        (f"https://open.larksuite.com/open-apis/bot/v2/hook/{TOKEN}", "lark"),
        (f"MAILTOS://desk:{TOKEN}@example.org?smtp=smtp.example.org&to=a@example.org&+X-Desk=night", "email"),
    ],
)
def test_addresses_are_read_as_the_services_give_them(url, service):
    assert read_address(url).service == service


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        *((f"{scheme}://{TOKEN}", "does not send to this kind") for scheme in ("dbus", "syslog", "file", "apprise")),
        (TOKEN, "does not send to this kind"),
        (f"msteams://a/b/{TOKEN}", "Workflows"),
        (f"https://example.org/{TOKEN}", "write jsons://"),
        (f"slack://T1/B1/{TOKEN}?template=notes.json", "the option “template”"),
        (f"slack://T1/B1/{TOKEN}?%54emplate=notes.json", "the option “template”"),
        (f"https://hooks.slack.com/services/T1/B1/{TOKEN}?x=&template=notes.json", "cannot have the option"),
        (f"workflows://example.org/flow/{TOKEN}?template=notes.json", "the option “template”"),
        (f"tgram://123:{TOKEN}/1?template=notes.json", "the option “template”"),
        (f"mailto://a:{TOKEN}@example.org?pgppub=key.asc", "the option “pgppub”"),
        (f"mailto://a:{TOKEN}@example.org?wkd=yes", "the option “wkd”"),
        (f"mailto://a:{TOKEN}@example.org?to=nobody", "lacks a valid recipient"),
        (f"mailto://a:{TOKEN}@example.org:99999", "not a whole address"),
        (f"tgram://123:{TOKEN}", "lacks a valid recipient"),
        (f"slack://{TOKEN}", "not a whole address for Slack"),
        ("json://", "not a whole address"),
        (f"json://[bad/{TOKEN}", "not a whole address"),
        (f"json://example.org/{TOKEN}\njson://example.org/", "one line"),
        (f"json://example.org/{TOKEN * 200}", "one line"),
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(url, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        read_address(url)
    assert TOKEN not in str(refusal.value)
