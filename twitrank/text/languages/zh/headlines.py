"""Cuts a Chinese post into a headline and the text that follows it."""

import re

from twitrank.text.languages.rules import HeadlineParts, HeadlineRules
from twitrank.text.languages.zh.parts import find_parts

# In characters.
_SHORTEST_TITLE = 8
_LONGEST_TITLE = 36  # about twenty words
_TITLE_WITHIN = 150

_TITLE = re.compile(r"【([^【】]{6,})】")
_LEADING_TOPICS = re.compile(r"^(?:\s*(?:#[^#]{1,40}#|【[^【】]{0,5}】))+")
_TOPIC = re.compile(r"#([^#]{1,40})#")
_TRAILING_TOPICS = re.compile(r"(?<=[。！？…”）\s])(?:#[^#]{1,40}#\s*){1,8}$")
_EMOTICON = re.compile(r"\[\w{1,5}\]")
_HANDLE = re.compile(r"@([\w-]{1,30}) ?")
_CREDIT = re.compile(
    r"^根?据[^，：。]{2,20}(?:报道|消息|新闻|显示)[，：]|（[^（）]{0,12}(?:记者|来源|编辑)[^（）]{0,20}）"
)
_LABEL = re.compile(
    r"^(?:(?:正?在?直播|快讯|突发|最新消息|最新|独家|权威发布|重磅|刚刚|(?:现场|新)?视频|组图|分享)[！：|丨，] ?)+"
)
# A phrase that speaks to the reader, and tells nothing.
_APPEAL = re.compile(
    r".{0,4}(?:转发|转起|转存|转给|扩散|速看|戳|点赞|收藏|留言).{0,6}"
    r"|.{0,2}(?:转|关注|注意|警惕|提醒|周知|致敬|加油|泪目|痛心|好消息|暖心?|赞|来了)！"
    r"|.{0,6}你.{0,6}[吗么啥看]？"
)
_PHRASE = re.compile(r"[^！？ ]+(?:[！？]+[”）]?| |$)")
_SENTENCE = re.compile(rf"^.{{{_SHORTEST_TITLE},}}?(?:[。！？；\n]+[”）]?|$)", re.DOTALL)
_PAUSE = re.compile(r"(?<=[！？])|[，；。 …]|——")
_AWAITS_A_STATEMENT = re.compile("(?:[称说]|表示|显示|透露|指出|宣布|认为|发现)$")
_SPACE_AT_PUNCTUATION = re.compile(r" (?=[，。！？：；、）”])|(?<=[，。！？：；、（“]) ")
_PERSONAL = re.compile("我(?![国省市军方驻])|[你啦吧呀啊哦呢]|小编|转发|直播|转起|一起")
_DANGLING = " \n:-–—|,.>：，、；"
_ENDINGS = "。…" + _DANGLING


def _split(plain: str) -> HeadlineParts:
    plain = _CREDIT.sub("", _EMOTICON.sub("", plain))
    if heading := _TITLE.search(plain, 0, _TITLE_WITHIN):
        title, rest = heading[1], plain[heading.end() :]
    else:
        title, rest = _without_heading(plain)
    title, rest = _without_appeals(_tidy(title)), _tidy(_TRAILING_TOPICS.sub("", rest)).lstrip(_DANGLING)
    if len(title) > _LONGEST_TITLE:
        return HeadlineParts(_shortened(title), f"{title} {rest}".strip())
    return HeadlineParts(title.rstrip(_ENDINGS), rest)


def _without_heading(plain: str) -> tuple[str, str]:
    """The longest topic that opens the post, if it says enough, or else the first sentence."""
    topics = opening[0] if (opening := _LEADING_TOPICS.match(plain)) else ""
    longest, text = max(_TOPIC.findall(topics), key=len, default=""), plain[len(topics) :]
    if len(longest) >= _SHORTEST_TITLE - 1:
        return longest, text
    if not text[:1].isspace() and topics.count("#") == 2:  # the sentence opens with it
        text = plain
    text = _TRAILING_TOPICS.sub("", text.strip())
    title = sentence[0] if (sentence := _SENTENCE.match(text)) else text
    return title, text[len(title) :]


def _without_appeals(title: str) -> str:
    title = _LABEL.sub("", title)
    kept = "".join(phrase for phrase in _PHRASE.findall(title) if not _APPEAL.fullmatch(phrase.strip()))
    return kept if len(kept) >= _SHORTEST_TITLE - 2 else title


def _shortened(title: str) -> str:
    """Up to the last pause that fits, outside any quotation. If there is none, the reader sees that it was cut."""
    openings = [title[: pause.start()] for pause in _PAUSE.finditer(title, _SHORTEST_TITLE, _LONGEST_TITLE + 1)]
    whole = [
        each
        for each in openings
        if all(each.count(one) == each.count(other) for one, other in ("“”", "《》", "（）"))
        and not _AWAITS_A_STATEMENT.search(each)
    ]
    return whole[-1][:_LONGEST_TITLE].rstrip(_ENDINGS) if whole else title[: _LONGEST_TITLE - 1].rstrip(_ENDINGS) + "…"


def _tidy(text: str) -> str:
    text = " ".join(_HANDLE.sub(r"\1", text).replace("##", " ").replace("#", "").split())
    text = _SPACE_AT_PUNCTUATION.sub("", text)
    return text[:-3].rstrip() + "…" if text.endswith("...") else text.rstrip(_DANGLING)


def _faults(title: str) -> float:
    return (
        1.0 * (len(title) < _SHORTEST_TITLE)
        + 0.5 * (len(title) < _SHORTEST_TITLE + 4)
        + 1.0 * bool(_PERSONAL.search(title))
        + 1.0 * ("？" in title or title.endswith("…"))
        + 0.6 * title.startswith("“")
        + 0.3 * ("！" in title)
    )


RULES = HeadlineRules(split=_split, faults=_faults, find_parts=find_parts)
