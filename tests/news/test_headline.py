import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.news.methods.headline import clarity, name_parts, split_headline
from twitrank.text.bav import extract

PLAIN = "Ferry sinks off Karsholm with 40 passengers on board"
LONG = "Gov. Arden closes the U.S. harbour at Karsholm after a night of storms"
DETAIL = "ferries kept in port and hundreds of travellers left to sleep in the terminal"


@pytest.mark.parametrize(
    ("text", "title", "rest"),
    [
        ("BREAKING: Ferry sinks off #Karsholm coast: https://t.co/a #news #sea", "Ferry sinks off Karsholm coast", ""),
        ("RT @wire_desk: 🚨 Floods in #Karsholm", "Floods in Karsholm", ""),
        (f"{LONG}. Ferries stay in port until Monday.", LONG, "Ferries stay in port until Monday."),
        (f"{LONG}, with {DETAIL}", LONG, f"{LONG}, with {DETAIL}"),
        ("Harbour desk\n\nFerries stay in port", "Ferries stay in port", ""),
        ("Floods hit ten towns in So. Arden", "Floods hit ten towns in So. Arden", ""),
        ("iPhone sales fall in the U.S.", "iPhone sales fall in the U.S.", ""),
        ("@harbour_pd @ann_lee Stay away from the pier road", "Stay away from the pier road", ""),
        ("EU SAYS THE FERRY HAS SUNK OFF KARSHOLM", "EU Says the Ferry Has Sunk off Karsholm", ""),
        (
            "At 11:23 AM, 1 NNE Karsholm [Arden Co] reports STORM. A tree fell on a home, killing a mother and child.",
            "A tree fell on a home, killing a mother and child",
            "",
        ),
        ("据临江市统计局最新发布的数据显示，今年前三季度出口增长两成。", "今年前三季度出口增长两成", ""),
        ("https://example.org/a", "https://example.org/a", ""),
        ("【支持转发！临江大桥今晨恢复双向通车】", "临江大桥今晨恢复双向通车", ""),
        (
            "#江城快讯#【#临江大桥封闭# 车辆请绕行】今晨江水上涨 \u200b...展开全文",
            "临江大桥封闭 车辆请绕行",
            "今晨江水上涨…",
        ),
        ("临江大桥今晨因洪水封闭。车辆请绕行。#出行提示#", "临江大桥今晨因洪水封闭", "车辆请绕行。"),
    ],
)
def test_a_post_reads_as_a_headline(text, title, rest):
    assert split_headline(text) == (title, rest)


@pytest.mark.parametrize(
    "text",
    [
        f"• {PLAIN}\n• Rescue is under way",
        f"JUST IN: {PLAIN} via @wire_desk",
        f"(VIDEO) {PLAIN} - The Harbour Times",
        f"KARSHOLM (Wire) - {PLAIN}",
        f"{PLAIN}, @ann_lee reports.",
        f"{PLAIN}. @ann_lee @wire_desk #ferry",
        f"@ann_lee @bo {PLAIN}",
        f'"@wire_desk: {PLAIN} https://t.co/a" So sad',
        f"From @desk.example.org: {PLAIN} example.org/2024/fer...",
        f"#KarsholmFerry {PLAIN} | Read more",
        f"{PLAIN}: A passenger ferry went down in heavy seas on Mon... https://t.co/a",
        f"{PLAIN}, as rescuers sear… https://t.co/a",
        f"I can't believe this. {PLAIN}.",
        f"2/5 {PLAIN}",
        f"6/26/2024 12:26 AM {PLAIN}",
        f"So sad RT @wire_desk: {PLAIN}",
        f"@ann_lee BREAKING UPDATE: {PLAIN}",
        f"2 PM UPDATE: {PLAIN}",
        f"Shipping News:{PLAIN}",
        f"{PLAIN} -- Delivered by a feed service",
        f"$FRY $SEA - {PLAIN} $KLM",
        f'"It went so fast..." - {PLAIN}',
    ],
)
def test_labels_bylines_handles_and_broken_ends_are_left_out(text):
    assert split_headline(text).title == PLAIN


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Storm batters #Karsholm #weather", "Storm batters Karsholm"),
        ("Two hurt in the old harbour #fire #Karsholm", "Two hurt in the old harbour fire"),
        (
            "Crews from @KarsholmFire reach the #NorthPier at last",
            "Crews from Karsholm Fire reach the North Pier at last",
        ),
        ("-5 degrees is forecast for Karsholm tonight", "-5 degrees is forecast for Karsholm tonight"),
        ("1/3 of homes in Karsholm have no power", "1/3 of homes in Karsholm have no power"),
        ("Shots Heard In Karsholm - Police Arrest Man", "Shots Heard In Karsholm - Police Arrest Man"),
        ("【直播！#临江通报洪水最新情况# 转起！】", "临江通报洪水最新情况"),
        ("据江城日报报道：@江城消防 救出三名被困村民。", "江城消防救出三名被困村民"),
    ],
)
def test_what_belongs_to_the_sentence_stays(text, title):
    assert split_headline(text).title == title


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "Ann Lee, the longest-serving harbour master on the northern coast of the country, resigned on Friday "
            "over the loss of a car ferry.",
            "Ann Lee resigned over the loss of a car ferry",
        ),
        (
            "The captain left the bridge before the collision because he wanted to check on a noise from the car deck "
            "below, prosecutors said.",
            "The captain left the bridge before the collision, prosecutors said",
        ),
        (
            "After a week of talks that twice came close to collapse in the capital, dockers accepted an offer of four "
            "per cent.",
            "Dockers accepted an offer of four per cent",
        ),
        (
            'The mayor said the bridge "will stay shut until spring, although we know how hard that is for all the '
            'people who cross it daily, which we regret"',
            'The mayor said the bridge "will stay shut until spring"',
        ),
        (
            "临江大桥今晨因上游来水超过警戒水位而封闭，交警部门提醒过往车辆提前绕行北环高速公路并注意安全。",
            "临江大桥今晨因上游来水超过警戒水位而封闭",
        ),
    ],
)
def test_a_long_sentence_loses_detail_and_stays_whole(text, title):
    assert split_headline(text).title == title


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'ab Z.,#@:【】桥。\n…!"(', " in ", " hits ", " Ann "]), max_size=300).map("".join))
def test_any_text_gets_a_headline_of_at_most_twenty_words(text):
    title = split_headline(text).title
    assert len(title.split()) <= 20
    assert title or not text.strip()


def test_a_plain_statement_is_clearer_than_chatter_a_repost_or_a_cut_text():
    worse = [
        "omg did you see the Karsholm ferry?!",
        f"RT @wire_desk: {PLAIN}",
        f"{PLAIN}, as the coast gu...",
        PLAIN.upper(),
    ]
    assert all(clarity(PLAIN, split_headline(PLAIN)) > clarity(text, split_headline(text)) for text in worse)


@pytest.mark.parametrize(
    ("language", "text", "who", "what", "where"),
    [
        ("en", "Gov. Ann Arden closes two harbours in Texas, aides said", ["Ann Arden"], ["closes"], ["Texas"]),
        ("en", "Norway has closed its harbours", ["Norway"], ["closed"], []),
        ("en", "Arden says the harbour is safe", ["Arden"], [], []),
        ("en", "Arden has not closed the harbour", [], [], []),
        ("en", "Suspect in Custody as of 5 PM EDT, @ann_lee reports", [], [], []),
        ("en", "Two hurt in Texas Rangers parade", [], [], []),
        ("zh", "【外交部回应渡轮事故】", ["外交部"], ["回应"], []),
        ("zh", "【湖北武汉一大桥因洪水封闭】（记者王明）", [], [], ["武汉"]),
        ("zh", "【日本向智利派出救援队】", [], [], []),
    ],
)
def test_who_did_and_where_are_given_only_where_they_are_sure(language, text, who, what, where):
    terms = extract(text, language)
    assert name_parts(split_headline(text), terms.actors, terms.behavior) == (who, what, where)
