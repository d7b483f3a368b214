import subprocess
import sys

import pytest

from ranking.news.methods.event_words import choose_place, choose_words

STORM = [
    "Hurricane Odile makes landfall in Florida, officials say",
    "BREAKING: Thousands without power as Hurricane Odile crosses Florida https://example.org/1",
    "RT @weather_desk: #HurricaneOdile has weakened, but roads in Tampa stay shut",
    "Shelters across Florida are full tonight after Odile",
]
MILL = [
    "Crews fight a fire at a paper mill in Lowen Falls",
    "Two hurt in the fire in Lowen Falls, police say",
    "Smoke from the fire can be seen far from Lowen Falls",
]
BRIDGE = [
    "【成都一座桥梁坍塌 2人失联】今天上午，四川成都一座在建桥梁发生坍塌，救援正在进行。",
    "#成都桥梁坍塌# 记者从现场获悉，失联的两名工人已经找到。",
    "【最新！成都桥梁坍塌后周边道路封闭】请市民绕行。",
]


@pytest.mark.parametrize(
    ("texts", "words", "place"),
    [
        (STORM, "hurricane Odile Florida", "Florida, United States"),
        (MILL, "fire Lowen Falls", ""),
        (BRIDGE, "成都 桥梁 坍塌", "Chengdu, Sichuan, China"),
        (["【杭州地铁因暴雨停运】记者今天获悉"], "杭州 地铁 暴雨", "Hangzhou, Zhejiang, China"),
        (["Quake shakes Peru", "Strong earthquake in Peru", "An earthquake hits Peru"], "earthquake Peru", "Peru"),
        (["https://example.org/1", "!!!"], "", ""),
        ([], "", ""),
    ],
)
def test_the_words_are_names_place_and_kind_of_happening(texts, words, place):
    assert (choose_words(texts), choose_place(texts)) == (words, place)


def test_a_place_that_few_reports_name_is_not_the_events():
    assert choose_place([*MILL * 3, "Firefighters from Canada help at the mill"]) == ""


def test_choosing_loads_no_tagger():
    code = (
        f"import sys; from ranking.news.methods.event_words import choose_words; choose_words({STORM + BRIDGE!a}); "
        "print(sorted({'jieba', 'lemminflect', 'scipy', 'sklearn'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
