"""Chinese: jieba's words, with its dictionary's tags checked against how names are formed."""

import re
from functools import cache, lru_cache
from typing import Any

from twitrank.text.languages.rules import Term, TermRole
from twitrank.text.markup import without_button_labels
from twitrank.text.places import find_places
from twitrank.text.tokens import HAN, URL

_RUN_OR_HANDLE = re.compile(rf"[{HAN}]+|@[\w-]+")
_NOT_PROSE = re.compile(rf"{URL.pattern}|//@[\w-]+|\[\w{{1,5}}\]")  # links, quoted authors and emoticons
_ROLE_OF_TAG = {
    **dict.fromkeys(["v", "vd", "vn", "vi", "vg", "vq"], TermRole.BEHAVIOR),
    **dict.fromkeys(["nr", "nrt", "nrfg", "nt"], TermRole.ACTOR),
    "ns": TermRole.VENUE,
}
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡"
    "余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅方白邹孟熊秦邱江尹薛闫段雷侯"
    "龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤习温耿萧岳鲁葛俞柯聂庄詹倪庞翟殷邢朴"
)
_TRANSLITERATING = frozenset("斯尔克特拉德夫姆尼普伊莱洛卡诺娃娜莎蒂奥瓦茨兹基逊森顿默佩蓬布塔弗维")
_GRAMMAR = frozenset(
    "的了着是在和与也都就不这那有说称我你他她们啊吧呢吗被把将已等为对从到会要能还又很个上下里后前时来去"
)
_DIVISIONS = tuple("省市县区镇乡村州")
_VENUE_WORDS = frozenset([*_DIVISIONS, "机场", "广场", "火车站", "公园", "大桥"])
_OFFICE_ENDINGS = ("局", "委")
_BODY_ENDINGS = (
    "大学",
    "学院",
    "中学",
    "医院",
    "公司",
    "集团",
    "银行",
    "法院",
    "政府",
    "警方",
    "协会",
    "队",
    *_OFFICE_ENDINGS,
)
_EMPTY_VERBS = frozenset(
    ["没有", "可以", "可能", "应该", "不能", "不会", "进行", "成为", "相关", "有关", "还有", "能够"]
)
_CONTINENTS = frozenset(["亚洲", "欧洲", "非洲", "美洲", "中东"])
_COMPANIES = frozenset(
    "华为 腾讯 百度 阿里 阿里巴巴 京东 三星 微软 谷歌 特斯拉 比亚迪 新浪 网易 波音 白宫 欧盟 北约".split()  # noqa: SIM905
)
_LONGEST_TEXT = 300
_COMMON = 1500  # occurrences in jieba's corpus: a two-character "name" that is as frequent as this is a word


@cache
def _segmenter() -> Any:
    """Built from the dictionary, which is as quick as jieba's cache and reads nothing from the shared temp folder."""
    import jieba

    segmenter = jieba.Tokenizer()
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter


@cache
def _tagger() -> Any:
    from jieba.posseg import POSTokenizer

    return POSTokenizer(_segmenter())


@cache
def _tags() -> dict[str, str]:
    with _segmenter().get_dict_file() as dictionary:
        entries = map(str.split, dictionary.read().decode().splitlines())
        return {word: tag for word, _, tag in entries if tag in _ROLE_OF_TAG}


def segment(text: str) -> list[str]:
    return _segmenter().lcut(text)


def find_tagged_terms(text: str) -> list[Term]:
    """Whatever jieba's tagger, with its HMM on, calls a verb, a person, an organisation or a place."""
    tagged = _tagger().cut(URL.sub(" ", text))
    return [Term(_ROLE_OF_TAG[tag], word, word) for word, tag in tagged if tag in _ROLE_OF_TAG]


def _looks_like_a_person(word: str) -> bool:
    if not _GRAMMAR.isdisjoint(word[1:]):
        return False
    return (word[0] in _SURNAMES and len(word) <= 3) or sum(map(_TRANSLITERATING.__contains__, word)) >= 2


@lru_cache(maxsize=200_000)
def _role(word: str) -> TermRole | None:
    if len(word) < 2:
        return None
    if word in _COMPANIES or (len(word) > 2 and word.endswith(_OFFICE_ENDINGS)):
        return TermRole.ACTOR
    if word in _CONTINENTS or any(len(mention.name) == len(word) for mention in find_places(word)):
        return TermRole.VENUE
    frequency, tag = _segmenter().FREQ.get(word), _tags().get(word, "")
    if not frequency:  # a word that the HMM found
        if len(word) > 2 and word.endswith(_DIVISIONS):
            return TermRole.VENUE
        return TermRole.ACTOR if _looks_like_a_person(word) else None
    role = _ROLE_OF_TAG.get(tag)
    if role is TermRole.BEHAVIOR:
        return None if word in _EMPTY_VERBS else role
    if role is TermRole.VENUE:
        return role if len(word) > 2 or (word.endswith(_DIVISIONS) and frequency < _COMMON) else None
    if role is TermRole.ACTOR and len(word) == 2:
        return role if tag != "nt" and frequency < _COMMON / 10 and _looks_like_a_person(word) else None
    if role is TermRole.ACTOR and tag != "nt":
        return role if _looks_like_a_person(word) or tag == "nrt" else None
    return role


def _joined(name: str, role: TermRole | None, following: str) -> TermRole | None:
    """The role of a name together with the next word, if the two are one name."""
    if role is TermRole.VENUE and following in _VENUE_WORDS:
        return TermRole.VENUE
    if role in (TermRole.VENUE, TermRole.ACTOR) and following.endswith(_BODY_ENDINGS):
        return TermRole.ACTOR
    # The segmenter often cuts a three-character name after its first or second character.
    cut_name = len(name + following) == 3 and name[0] in _SURNAMES and _GRAMMAR.isdisjoint(following)
    if cut_name and (role is TermRole.ACTOR or (len(name) == 1 and not _segmenter().FREQ.get(following))):
        return TermRole.ACTOR
    return None


@lru_cache(maxsize=20_000)  # topics and stock phrases recur
def _terms_in(run: str) -> tuple[Term, ...]:
    if run[0] == "@":
        return (Term(TermRole.ACTOR, run, run[1:]),)
    terms = []
    name, role = "", None
    for word in segment(run):
        if (role or name in _SURNAMES) and role is not TermRole.BEHAVIOR and (joint := _joined(name, role, word)):
            name, role = name + word, joint
            continue
        if role:
            terms.append(Term(role, name, name))
        name, role = word, _role(word)
    return (*terms, Term(role, name, name)) if role else tuple(terms)


def find_terms(text: str) -> list[Term]:
    """Several times as fast as jieba's tagger, whose HMM weighs every tag at every character."""
    prose = without_button_labels(_NOT_PROSE.sub(" ", text[:_LONGEST_TEXT]), " ")
    runs = _RUN_OR_HANDLE.findall(prose)
    return [term for run in runs for term in _terms_in(run)]
