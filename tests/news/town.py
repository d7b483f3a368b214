"""A made-up town's outlets and residents, in both languages: just enough to train on."""

import random
from datetime import timedelta

from tests.factories import NOON, make_record
from tests.feeds.imports import import_headlines
from twitrank.core.progress import Progress
from twitrank.posts.store import store

_PARTS = {
    "en": (
        ["Police", "Officials", "Rescuers", "Prosecutors", "Engineers", "Doctors"],
        [" say ", " confirm ", " announce ", " warn "],
        ["an earthquake killed 40", "a ferry was delayed", "a bridge was closed", "a museum was reopened"],
        [" in Tokyo", " in Madrid", " in Ohio", " in Kenya", " in Sydney"],
    ),
    "zh": (
        ["据警方通报，", "据记者了解，", "政府宣布，", "有关部门表示，"],
        ["3月2日，", "近日，", "昨日，"],
        ["北京", "武汉", "成都", "广州", "西安"],
        ["发生地震致40人遇难", "渡轮延误", "大桥封闭", "博物馆重新开放"],
    ),
}
_CHATTER = {
    "en": (
        ["lol ", "omg ", "honestly ", "ugh "],
        ["i love ", "i miss ", "i really want ", "you need "],
        ["my cat", "this pizza", "my bed", "that song", "coffee"],
        [" so much", " today!", " right now", " haha"],
    ),
    "zh": (
        ["哈哈哈", "唉", "天哪"],
        ["我好想", "我真的想", "你快去"],
        ["吃火锅", "睡觉", "撸猫", "喝奶茶"],
        ["啊", "呀！", "啦~"],
    ),
}


def _sentences(parts, number, seed):
    draw = random.Random(seed)
    return ["".join(map(draw.choice, parts)) for _ in range(number)]


def reports(number, language="en", seed=0):
    return _sentences(_PARTS[language], number, seed)


def chatter(number, language="en", seed=0):
    return _sentences(_CHATTER[language], number, seed)


def add_outlet(handle, texts, reach=10, hours_apart=1, **fields):
    """Earthquakes get ten times the reposts of its other posts."""
    profile = {"author": handle, "author_name": handle, "author_verified": True, "followers": 50_000}
    records = []
    for place, text in enumerate(texts):
        reposts = reach * (10 if "earthquake" in text or "地震" in text else 1) + place % 3
        when = NOON - timedelta(hours=hours_apart * place)
        records.append(make_record(text, **profile | {"created_at": when, "reposts": reposts, "replies": 0} | fields))
    return store(records).keys


def add_residents(texts):
    return store([make_record(text, author=f"resident_{n % 20}", reposts=0) for n, text in enumerate(texts)]).keys


def add_headlines(folder, language="en"):
    path = folder / f"headlines-{language}.txt"
    path.write_text("\n".join(reports(120, language, seed=99)), encoding="utf-8")
    import_headlines(path, Progress())


def add_town(folder, language="en", **fields):
    for seed, handle in enumerate({"en": ["harbour_news", "valley_daily"], "zh": ["港城新闻", "山谷晚报"]}[language]):
        add_outlet(handle, reports(60, language, seed), reach=10 * (1 + 4 * seed), hours_apart=1 + seed, **fields)
    add_residents(chatter(100, language))
    add_headlines(folder, language)


class Log(Progress):
    def __init__(self):
        super().__init__()
        self.text = ""

    def log(self, line):
        self.text += f"{line}\n"
