"""Words for made-up posts, drawn as often as people use them.

The frequencies come from the word lists inside textblob and jieba. Invented names supply the long tail.
"""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np

SYLLABLES = [start + vowel for start in "bdfgklmnprtvz" for vowel in "aeiou"]
_BUFFERED_WORDS = 100_000


@dataclass(frozen=True)
class Language:
    code: str
    space: str
    news: list[str]  # words that mark each way of writing
    chat: list[str]
    adverts: list[str]
    verbs: list[str]  # the later in the list, the more a post with it is shared
    happenings: list[str]
    places: list[str]
    outlet_profile: str


def _language(code: str, space: str, outlet_profile: str, **lists: str) -> Language:
    return Language(code, space, outlet_profile=outlet_profile, **{name: text.split() for name, text in lists.items()})


ENGLISH = _language(
    "en",
    " ",
    "Breaking news and reports from {place}. A fictional newspaper.",
    news="police officials says government report minister court president after amid million people city new state "
    "council investigation authorities election warning plan crisis talks residents hospital market",
    chat="I my you lol love so just really me today haha omg going want feel good day tonight we happy think know",
    adverts="free win sale click deal discount follow offer buy now",
    verbs="reviews visits opens announces approves delays warns closes rejects arrests rescues hits destroys kills",
    happenings="flood fire earthquake strike election storm protest crash outage trial summit outbreak landslide",
    places="London Paris Sydney Toronto Chicago Houston Nairobi Mumbai Manila Berlin Madrid Tokyo Boston Dublin Lagos",
)
CHINESE = _language(
    "zh",
    "",
    "{place}新闻资讯，虚构的日报官方微博",
    news="记者 警方 政府 发布 通报 部门 目前 调查 会议 全国 市民 医院 法院 相关 表示 消息 经济 工作 专家 正式",
    chat="我 你 哈哈 今天 真的 喜欢 好 啊 吧 开心 觉得 想 吃 睡觉 朋友 可爱 呢 我们 晚安 加油",
    adverts="免费 抽奖 优惠 点击 包邮 关注 特价 购买",
    verbs="访问 开通 宣布 批准 推迟 警告 关闭 拒绝 逮捕 救出 袭击 摧毁 遇难",
    happenings="洪水 火灾 地震 罢工 暴雪 台风 车祸 停电 庭审 峰会 疫情 滑坡",
    places="北京 上海 武汉 广州 深圳 成都 杭州 南京 西安 重庆 天津 长沙 青岛 昆明",
)


def _word_counts(package: str, name: str) -> dict[str, int]:
    lines = (Path(find_spec(package).origin).parent / name).read_text(encoding="utf-8").splitlines()
    return {word: int(count) for word, count, *_ in (line.split() for line in lines if line and line[0] != ";")}


@cache
def words_by_frequency(code: str) -> list[str]:
    counts = _word_counts("jieba", "dict.txt") if code == "zh" else _word_counts("textblob", "en/en-spelling.txt")
    words = sorted(counts, key=counts.get, reverse=True)[:120_000]
    return words if code == "zh" else words + ["".join(parts).title() for parts in product(SYLLABLES, repeat=3)]


class WordStream:
    """Words by Zipf's law, with a share from a short list that gives the writing its manner."""

    def __init__(self, rng: np.random.Generator, language: Language, manner: list[str], share: float) -> None:
        common = words_by_frequency(language.code)
        zipf = [1 / (np.arange(len(words)) + 2.7) ** 1.07 for words in (manner, common)]
        self._bounds = np.cumsum(np.r_[share * zipf[0] / zipf[0].sum(), (1 - share) * zipf[1] / zipf[1].sum()])[:-1]
        self._words = np.array(manner + common, dtype=object)
        self._rng, self._buffer, self._place = rng, [], 0

    def take(self, count: int) -> list[str]:
        if self._place + count > len(self._buffer):
            drawn = np.searchsorted(self._bounds, self._rng.random(_BUFFERED_WORDS))
            self._buffer, self._place = self._words[drawn].tolist(), 0
        self._place += count
        return self._buffer[self._place - count : self._place]
