import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twitrank.text.highlight import highlight, with_links
from twitrank.text.tokens import query_terms


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("Flooding in town, #floods", "flood", "<mark>Flooding</mark> in town, #<mark>floods</mark>"),
        ("#RiverFlood #floodlight", "flood", "#<mark>RiverFlood</mark> #floodlight"),
        ("The river bridge is shut", "bridge river", "The <mark>river bridge</mark> is shut"),
        ("The mayor’s café", "mayor", "The <mark>mayor’s</mark> café"),
        ("a cafe\u0301 burned", "cafe", "a <mark>cafe\u0301</mark> burned"),
        ("see https://example.org/flood", "flood", "see https://example.org/flood"),
        ("武汉市发生地震", "武汉 地震", "<mark>武汉</mark>市发生<mark>地震</mark>"),
        ("武汉市发生地震", "武汉市", "<mark>武汉市</mark>发生地震"),
        ("武漢市發生地震", "武汉 发", "<mark>武漢</mark>市<mark>發</mark>生地震"),
        ("武汉市", "武漢", "<mark>武汉</mark>市"),
        ("The F.B.I.’s raid, F.B.I. says", "fbi", "The <mark>F.B.I.’s</mark> raid, <mark>F.B.I.</mark> says"),
        ("US asks us", "U.S.", "<mark>US</mark> asks us"),
        ("大雪，雪灾", "雪", "大<mark>雪</mark>，<mark>雪</mark>灾"),
        ("新款phone发布", "phones", "新款<mark>phone</mark>发布"),
        ("<b>amp</b> & co", "amp", "&lt;b&gt;<mark>amp</mark>&lt;/b&gt; &amp; co"),
    ],
)
def test_it_marks_the_words_as_the_post_spells_them(text, words, marked):
    assert highlight(text, query_terms(words)) == marked


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_it_adds_marks_and_changes_nothing_else(before, words):
    text = f"{before} {words}"
    bare = re.sub("</?mark>", "", highlight(text, query_terms(words)))
    assert bare == html.escape(text)


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("see https://example.org/a?b=1&c=2.", ["https://example.org/a?b=1&c=2"]),
        ("(http://example.org/a), http://example.org/b_(c)!", ["http://example.org/a", "http://example.org/b_(c)"]),
        ("详见http://t.cn/Ab1，谢谢 pic.twitter.com/xyz", ["http://t.cn/Ab1", "https://pic.twitter.com/xyz"]),
        ("https://social.example/@ann/1", ["https://social.example/@ann/1"]),
        ('https://example.org/"onclick="x https://example.org/<b>', ["https://example.org/"] * 2),
        ("cut https://t.co/Ab… whole https://t.co/Ab34567890…", ["https://t.co/Ab34567890"]),
        ("javascript:alert(1) data:text/html,x https://bank.example@other.example", []),
    ],
)
def test_only_whole_web_addresses_become_links(text, targets):
    assert [html.unescape(each) for each in re.findall('href="([^"]*)"', with_links(text))] == targets


@given(st.lists(st.sampled_from(["https://a.b", "/", "<", '"', "'", "&", "(", ")", " ", "flood", "…"])).map("".join))
def test_links_and_marks_leave_the_text_as_it_is(text):
    assert re.sub("</?mark>|<a [^<>]*>|</a>", "", with_links(text, ["flood"])) == html.escape(text)
