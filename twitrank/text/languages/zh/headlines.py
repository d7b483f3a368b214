"""Cuts a Chinese post into a headline and the text that follows it."""

import re

from twitrank.text.languages.rules import HeadlineParts, HeadlineRules

_LONGEST_TITLE = 60
_TITLE_WITHIN = 150
_TITLE = re.compile(r"【([^【】]{6,})】")
_LEADING_TOPIC = re.compile(r"^\s*#([^#]{7,40})#")
_TRAILING_TOPICS = re.compile(r"(?<=[。！？…”）\s])(?:#[^#]{1,40}#\s*){1,8}$")
_PLEA_TO_SHARE = re.compile(
    r"^[^！]{0,3}(?:转发|转起|转存|扩散)[^！]{0,3}！ ?(?=.{8})|(?<=[！ ])[^！ ]{0,3}(?:转发|转起|转存)[^！]{0,3}！$"
)
_SENTENCE = re.compile(r"^.{8,}?(?:[。！？]|$)")
_SPACE_AT_PUNCTUATION = re.compile(r" (?=[，。！？：；、）”])|(?<=[，。！？：；、（“]) ")
_DANGLING = " \n:-–—|,.>：，"


def _split(plain: str) -> HeadlineParts:
    if heading := _TITLE.search(plain, 0, _TITLE_WITHIN) or _LEADING_TOPIC.match(plain):
        title, rest = _tidy(heading[1]), _tidy(_TRAILING_TOPICS.sub("", plain[heading.end() :]))
    else:
        whole = _tidy(_TRAILING_TOPICS.sub("", plain))
        title = sentence[0] if (sentence := _SENTENCE.match(whole)) else whole
        rest = whole[len(title) :]
    if len(title) > _LONGEST_TITLE:
        title, rest = title[:_LONGEST_TITLE] + "…", "…" + title[_LONGEST_TITLE:] + rest
    return HeadlineParts(_PLEA_TO_SHARE.sub("", title).rstrip("。 "), rest.lstrip(_DANGLING))


def _tidy(text: str) -> str:
    text = " ".join(text.replace("##", " ").replace("#", "").split())
    text = _SPACE_AT_PUNCTUATION.sub("", text)
    return text[:-3].rstrip() + "…" if text.endswith("...") else text.rstrip(_DANGLING)


RULES = HeadlineRules(
    split=_split,
    personal=re.compile("我们|[你啦吧呀]|转发|直播|转起"),
    reporting_verbs=frozenset(["报道", "表示", "转发", "直播"]),
)
