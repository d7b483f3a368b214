import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.news.methods.headline import clarity, name_parts, split_headline

LONG = "Gov. Arden closes the U.S. harbour at Karsholm after a night of storms"
DETAIL = "ferries kept in port and hundreds of travellers left to sleep in the terminal"


@pytest.mark.parametrize(
    ("text", "title", "rest"),
    [
        ("BREAKING: Ferry sinks off #Karsholm coast: https://t.co/a #news #sea", "Ferry sinks off Karsholm coast", ""),
        ("RT @wire_desk: 🚨 Floods in #Karsholm", "Floods in Karsholm", ""),
        (f"{LONG}. Ferries stay in port until Monday.", LONG, "Ferries stay in port until Monday."),
        (f"{LONG} in the north, with {DETAIL}", f"{LONG} in the north…", f"…with {DETAIL}"),
        ("【支持转发！临江大桥今晨恢复双向通车】", "临江大桥今晨恢复双向通车", ""),
        ("Harbour desk\n\nFerries stay in port", "Harbour desk: Ferries stay in port", ""),
        ("iPhone sales fall in the U.S.", "iPhone sales fall in the U.S.", ""),
        (
            "#江城快讯#【#临江大桥封闭# 车辆请绕行】今晨江水上涨 \u200b...展开全文",
            "临江大桥封闭 车辆请绕行",
            "今晨江水上涨…",
        ),
        ("临江大桥今晨因洪水封闭。车辆请绕行。#出行提示#", "临江大桥今晨因洪水封闭", "车辆请绕行。"),
        ("https://example.org/a", "https://example.org/a", ""),
    ],
)
def test_a_post_reads_as_a_headline(text, title, rest):
    assert split_headline(text) == (title, rest)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("ab Z.#@:【】桥。\n…!"), max_size=400).filter(str.strip))
def test_any_text_gets_a_headline_of_bounded_length(text):
    assert len(split_headline(text).title) <= 240


def test_a_plain_statement_is_clearer_than_chatter_a_repost_or_a_cut_text():
    plain = "Ferry sinks off Karsholm with 40 passengers on board"
    worse = ["omg did you see the Karsholm ferry?!", f"RT @wire_desk: {plain}", f"{plain} and the coast gu..."]
    assert all(clarity(plain, split_headline(plain)) > clarity(text, split_headline(text)) for text in worse)


def test_the_parts_shown_are_those_that_the_headline_names():
    headline = split_headline(f"{LONG}, aides said. Ferries to Norby stay in port. example.org/aXbY")
    parts = name_parts(headline, ["Arden", "aXbY"], ["closes", "said", "stay"], ["Norby"])
    assert parts == (["Arden"], ["closes"], ["Norby"])
