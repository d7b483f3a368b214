import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.news.methods.headline import clarity, split_headline

LONG = "Gov. Arden closes the U.S. harbour at Karsholm after a night of storms"


@pytest.mark.parametrize(
    ("text", "title", "rest"),
    [
        ("BREAKING: Ferry sinks off #Karsholm coast: https://t.co/a #news #sea", "Ferry sinks off Karsholm coast", ""),
        ("RT @wire_desk: 🚨 Floods in #Karsholm", "Floods in Karsholm", ""),
        (f"{LONG}. Ferries stay in port until Monday.", LONG, "Ferries stay in port until Monday."),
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
    assert len(split_headline(text).title) <= 191


def test_a_plain_statement_is_clearer_than_chatter_a_repost_or_a_cut_text():
    plain = "Ferry sinks off Karsholm with 40 passengers on board"
    worse = ["omg did you see the Karsholm ferry?!", f"RT @wire_desk: {plain}", f"{plain} and the coast gu..."]
    assert all(clarity(plain) > clarity(text) for text in worse)
