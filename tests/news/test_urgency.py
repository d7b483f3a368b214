import csv
import gzip

import pytest

from ranking.learning.model_format import from_bytes, to_bytes
from ranking.news.methods.posts import PostFacts, Posts
from ranking.news.methods.urgency import (
    FILE_NAME,
    Reading,
    Regression,
    UrgencyWeights,
    learn_from_ratings,
    predict_urgency,
)
from ranking.news.methods.urgency_training import write_urgency
from twitrank.text.languages import guess_language

TOWNS = ["Karsholm", "Ashby", "Norrvik", "Elsmere", "Dunmore", "Wexcombe"]


def posts_of(*texts, values=None):
    rows = zip(texts, values or [None] * len(texts), strict=True)
    language = guess_language(texts[0], "") if not texts[0].isascii() else "en"
    return Posts.from_rows(language, [PostFacts(text, "", "x", 0, None, value=value) for text, value in rows])


def urgencies(*texts, ratings=None):
    return predict_urgency(posts_of(*texts), ratings)[0].tolist()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Ferry sinks off Karsholm, killing at least 40", "many deaths"),
        ("Storm brings down a wall in Ashby; a father and his son were killed", "deaths"),
        ("Cyclist killed on the ring road", "one death"),
        ("Miners are trapped after an explosion underground", "peril"),
        ("Chemical leak: people in Norrvik must stay indoors", "order"),
        ("Bus overturns, 6 injured", "injuries"),
        ("Two villages evacuated as the wildfire spreads", "evacuation"),
        ("No deaths or injuries after the earthquake", ""),
        ("The flood evacuation order has been lifted", ""),
        ("Ashby is not under an evacuation order", ""),
        ("Ten years after the fire that killed 40, Karsholm gathers", ""),
        ("Jury convicts the driver who killed two people", ""),
        ("Author of The Great Fire dies at 91", ""),
        ("Striker injured in training, out for a month", ""),
        ("Senate kills the bill on tolls", ""),
        ("港城一渡轮沉没，已致40人遇难", "many deaths"),
        ("山谷县发生滑坡，多名村民被困", "peril"),
        ("化工厂泄漏，请附近居民不要外出", "order"),
        ("港城发生地震，暂无人员伤亡", ""),
        ("港城一保安打死流浪狗被解聘", ""),
        ("港城一保安将流浪狗打死", ""),
        ("港城一宠物犬被货车撞死", ""),
        ("港城男子因纠纷打死狗主人", "one death"),
        ("港城火灾致3人死亡案一审宣判", ""),
        ("著名画家在家中去世，享年九十岁", ""),
    ],
)
def test_a_reason_is_given_only_for_present_harm_to_people(text, reason):
    assert predict_urgency(posts_of(text), None)[1] == [reason]


@pytest.mark.parametrize(
    "texts",
    [
        (
            "Police: the Mill Road bridge is closed and 3 people are missing after the flood",
            "Singer announces a new album and a spring tour",
            "Praying for everyone in the flood, my heart is with you lol",
        ),
        (
            "突发：港城大桥因洪水封闭，3人失踪，消防正在搜救",
            "歌手发布新专辑，春季开始巡演",
            "为洪水中的大家祈福，愿你们平安啊",
        ),
    ],
)
def test_harm_comes_before_ordinary_news_and_that_before_sympathy(texts):
    harm, ordinary, sympathy = urgencies(*texts)
    assert 1 > harm > ordinary > sympathy > 0


def test_editors_ratings_teach_what_matters_on_their_beat():
    texts = [f"Central bank raises rates, {town} lenders follow" for town in TOWNS]
    texts += [f"Police close a road in {town} after a crash" for town in TOWNS]
    ratings = learn_from_ratings(posts_of(*texts, values=[5] * 6 + [1] * 6))
    ratings = Regression.load(from_bytes(to_bytes(ratings.save())))
    unseen = "Central bank raises rates again", "Police close a lane in Tarvik after a crash"
    bank, crash = urgencies(*unseen)
    assert bank < crash
    bank, crash = urgencies(*unseen, ratings=ratings)
    assert bank > crash


def test_ratings_that_are_few_or_all_alike_teach_nothing():
    texts = [f"Council meets in {town} on day {day}" for town in TOWNS for day in (1, 2)]
    assert learn_from_ratings(posts_of(*texts[:4], values=[1, 2, 3, 4])) is None
    assert learn_from_ratings(posts_of(*texts, values=[5] * 12)) is None


def test_ratings_of_posts_that_share_no_wording_still_teach_the_cues():
    texts = ["疏散", "预警", "停课", "突发", "搜救", "晚安", "包邮", "抽奖", "领券", "早餐"]
    rated = Posts.from_rows(
        "zh", [PostFacts(text, "", "x", 0, None, value=1 + 4 * (n > 4)) for n, text in enumerate(texts)]
    )
    assert learn_from_ratings(rated).cues["sign of warning"] < 0


def test_the_weights_are_rebuilt_from_labelled_incidents_and_hold_no_text(tmp_path):
    with gzip.open(tmp_path / "labelled.csv.gz", "wt", newline="") as file:
        table = csv.writer(file)
        table.writerow(["created_at", "text", "event", "urgency", "platform"])
        for month, town in enumerate(TOWNS, 1):
            for minute in range(60):
                what, urgency = [("the sluice gate", 3), ("the bakery", 1), ("a poem", "")][
                    2 if minute % 15 == 0 else minute % 2
                ]
                text = f"Word from {town} about {what}, item {'abcdefg'[minute % 7]}"
                table.writerow([f"2020-{month:02}-01T10:{minute:02}:00Z", text, urgency and town, urgency, "x"])
    write_urgency(tmp_path, tmp_path / "labelled.csv.gz")
    saved = from_bytes((tmp_path / FILE_NAME).read_bytes())
    assert "sluice" not in str(saved)
    sluice, bakery = UrgencyWeights.load(saved).log_odds(Reading(posts_of("See the sluice gate", "See the bakery")))
    assert sluice > bakery + 1
