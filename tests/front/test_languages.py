"""The site in Chinese, by the browser's language or the person's choice, and in their time zone."""

import html
import re

from django.utils.translation import trans_real

from ranking.front.demo.builder import build
from tests.crawl import crawl
from tests.factories import make_post, signed_in
from twitrank.core.progress import Progress

CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9"}


def choose(client, **preferences):
    return client.post("/account/preferences/", {"language": "", "time_zone": ""} | preferences, follow=True)


def test_the_browser_chooses_the_language(as_admin):
    assert '<html lang="en"' in as_admin.get("/account/").text
    page = as_admin.get("/account/", headers=CHINESE).text
    assert '<html lang="zh-hans"' in page
    assert "你的账户" in page
    assert "本译文出自模型" in page


def test_a_persons_choice_outranks_the_browser_and_is_theirs_alone(as_admin, editor):
    assert "你的语言和时区已保存。" in choose(as_admin, language="zh-hans").text
    assert "你的账户" in as_admin.get("/account/", headers={"Accept-Language": "en"}).text
    assert "Your account" in signed_in(editor).get("/account/").text
    choose(as_admin, language="en")
    assert "Your account" in as_admin.get("/account/", headers=CHINESE).text


def test_times_are_in_the_persons_zone(as_admin, editor):
    make_post()
    choose(as_admin, time_zone="Asia/Shanghai")
    assert "2 Mar 2026, 20:00 CST" in as_admin.get("/search/?q=river").text
    assert "2 Mar 2026, 12:00 UTC" in signed_in(editor).get("/search/?q=river").text


def test_an_unknown_language_or_zone_is_refused(as_admin, admin):
    for wrong in ({"language": "tlh"}, {"time_zone": "../etc/passwd"}):
        assert "from the lists" in choose(as_admin, **wrong).text
    admin.refresh_from_db()
    assert (admin.language, admin.time_zone) == ("", "")


def test_scripts_get_their_messages_without_a_sign_in(client, db):
    assert "已全部保存".encode("unicode_escape").decode() in client.get("/messages/zh-hans.js").text
    assert client.get("/messages/tlh.js").status_code == 404


def test_no_page_keeps_the_language_of_an_earlier_reader(db, as_admin):
    build(Progress())
    english = {
        message
        for message, chinese in trans_real.translation("zh-hans")._catalog.items()
        if isinstance(message, str) and " " in message and message != chinese
    }
    left_in_english = {}
    for address, response in crawl(lambda address: as_admin.get(address, follow=True)):
        if "text/html" not in response.headers["Content-Type"]:
            continue
        page = as_admin.get(address, follow=True, headers=CHINESE)
        assert page.status_code == 200, address
        texts = {" ".join(html.unescape(text).split()) for text in re.split(r"<[^>]*>", page.text)}
        if texts & english:
            left_in_english[address] = texts & english
        assert "你的账户" not in as_admin.get(address, follow=True).text, address
    assert left_in_english == {}
