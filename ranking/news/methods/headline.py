"""A post as a headline with the text that follows it, and how well it would head a story."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twitrank.text.plain import plain_text, reposted_handle
from twitrank.text.tokens import HAN

_LONG_TITLE = 140
_LONGEST_TITLE = 240
_LONGEST_CHINESE_TITLE = 60
_HAN = re.compile(f"[{HAN}]")
_PICTOGRAPHS = re.compile("[\U0001f000-\U0001faff\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d]+")
_BARE_LINK = re.compile(r"\b(?:[\w-]{1,63}\.){1,4}[a-z]{2,6}/\S*|\bhttps?\S*…|\bh(?:t|tt)?…")
_LABEL = re.compile(
    r"^\W*(?:(?:breaking(?: news)?|just in|update[ds]?|more|new|now|video|watch(?: live)?|photos?|developing"
    r"|exclusive|icymi|urgent|alert|news|live)\s*(?:[:|]|[-–—] )\s*)+",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"(?:(?<=[.!?\"”]) (?:read more|more|details|full story|story|watch|live updates)(?: here)?:?|\(?via @\S+)$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[a-z\d%)]{2})[.!?][\"”’]? (?=[A-Z\"“])")
_LAST_CLAUSE = re.compile(r",? (?=(?:after|amid|because) )|, (?=(?:as|with|while|(?!including)[a-z]{3,}ing) )")
_ABBREVIATION = re.compile(r"\b(?:[A-Z][a-z]{1,3}|vs|Calif|Assn)$")
_CHINESE_TITLE = re.compile(r"【([^【】]{6,})】")
_LEADING_TOPIC = re.compile(r"^\s*#([^#]{7,40})#")
_TRAILING_TOPICS = re.compile(r"(?<=[。！？…”）\s])(?:#[^#]{1,40}#\s*){1,8}$")
_PLEA_TO_SHARE = re.compile(
    r"^[^！]{0,3}(?:转发|转起|转存|扩散)[^！]{0,3}！ ?(?=.{8})|(?<=[！ ])[^！ ]{0,3}(?:转发|转起|转存)[^！]{0,3}！$"
)
_CHINESE_SENTENCE = re.compile(r"^.{8,}?(?:[。！？]|$)")
_GAP_IN_CHINESE = re.compile(r" (?=[，。！？：；、）”])|(?<=[，。！？：；、（“]) ")
_PERSONAL = re.compile(r"\b(?:I|I'm|[Mm]y|[Ww]e|[Yy]our?|[Hh]ere's|lol|omg)\b|我们|[你啦吧呀]|转发|直播|转起")
_SAYING = frozenset(("say", "says", "said", "saying", "according", "update", "报道", "表示", "转发", "直播"))
_WORDS_A_PART = 2
_DANGLING = " \n:-–—|,.>：，"


class Headline(NamedTuple):
    title: str
    rest: str


class Parts(NamedTuple):
    who: list[str]
    what: list[str]
    where: list[str]


def split_headline(text: str) -> Headline:
    """Words are only ever left out (labels, links, trailing tags), never changed."""
    plain = _PICTOGRAPHS.sub(" ", plain_text(text))
    headline = _chinese(plain) if len(_HAN.findall(plain[:80])) >= 4 else _spaced(plain)
    return headline if headline.title else Headline(" ".join(text[:_LONGEST_TITLE].split()), "")


def name_parts(headline: Headline, actors: Sequence[str], deeds: Sequence[str], venues: Sequence[str]) -> Parts:
    """Of a post's terms, the few that a reader wants: the headline's own where it has any, and no mere "said"."""

    def few(terms: Sequence[str]) -> list[str]:
        shown = [term for term in terms if term in headline.title] or [term for term in terms if term in headline.rest]
        return shown[:_WORDS_A_PART]

    return Parts(few(actors), few([deed for deed in deeds if deed.lower() not in _SAYING] or deeds), few(venues))


def clarity(text: str, headline: Headline) -> float:
    """Highest for a whole, impersonal statement of about a line. Only differences between posts mean anything."""
    title = headline.title
    width = len(title) + 2 * len(_HAN.findall(title))
    faults = (
        2.0 * bool(reposted_handle(text))
        + 1.0 * (title.endswith(("…", "...")) or " RT " in title)
        + 0.7 * bool(_PERSONAL.search(title))
        + 0.5 * any(mark in title for mark in "?？")
        + 0.3 * any(mark in title for mark in "!！")
        + 0.4 * title.startswith(('"', "“"))
        + 0.4 * (title.isupper() or title[1:].islower())
        + 0.2 * min(title.count("@"), 3)
    )
    return -faults - max(50 - width, 0) / 25 - max(width - 100, 0) / 100


def _spaced(plain: str) -> Headline:
    lines = [line for line in map(_tidy_line, _LABEL.sub("", _BARE_LINK.sub("", plain)).splitlines()) if line]
    if len(lines) > 1 and len(lines[0]) >= 30:
        title, rest = lines[0], " ".join(lines[1:])
    else:  # a short first line is a label
        title, rest = (": " if lines and lines[0][-1].isalnum() else " ").join(lines[:2]), " ".join(lines[2:])
    if len(title) > 90:
        for end in _SENTENCE_END.finditer(title, 40):
            if not _ABBREVIATION.search(title, 0, end.start()) and _quotes_are_closed(title[: end.end()]):
                title, rest = title[: end.end()].rstrip(), f"{title[end.end() :]} {rest}"
                break
    if kept := _shortened(title):
        title, rest = kept + "…", f"…{title[len(kept) :].lstrip(', ')} {rest}"
    if title.endswith(".") and "." not in title[-4:-1]:
        title = title[:-1]
    if title.partition(" ")[0].islower():  # but "iPhone" stays
        title = title[0].upper() + title[1:]
    return Headline(title, rest.strip())


def _shortened(sentence: str) -> str:
    """A long sentence up to a clause that only adds detail, or "" if it can stay whole."""
    if len(sentence) > _LONG_TITLE:
        for clause in _LAST_CLAUSE.finditer(sentence, 60, _LONG_TITLE + 10):
            kept = sentence[: clause.start()]
            # After an odd comma we are inside an aside, and the verb is still to come.
            if kept.count(", ") % 2 == 0 and _quotes_are_closed(kept):
                return kept
    return sentence[: _LONGEST_TITLE - 50].rsplit(" ", 1)[0] if len(sentence) > _LONGEST_TITLE else ""


def _tidy_line(line: str) -> str:
    words = line.split()
    end = len(words)
    while end and (words[end - 1].startswith("#") or not words[end - 1].strip(_DANGLING)):
        end -= 1
    # A last tag after a small word is part of the sentence: "Floods in #Texas".
    if 0 < end < len(words) and words[end].startswith("#") and words[end - 1].islower() and len(words[end - 1]) <= 4:
        end += 1
    kept = " ".join(word[1:] if word[0] == "#" and word[1:2].isalpha() else word for word in words[:end])
    return _POINTER.sub("", kept.removeprefix(".")).rstrip(_DANGLING.replace(".", ""))


def _quotes_are_closed(text: str) -> bool:
    return text.count('"') % 2 == 0 and text.count("“") == text.count("”")


def _chinese(plain: str) -> Headline:
    if marked := _CHINESE_TITLE.search(plain, 0, 150) or _LEADING_TOPIC.match(plain):
        title, rest = _tidy_chinese(marked[1]), _tidy_chinese(_TRAILING_TOPICS.sub("", plain[marked.end() :]))
    else:
        whole = _tidy_chinese(_TRAILING_TOPICS.sub("", plain))
        title = sentence[0] if (sentence := _CHINESE_SENTENCE.match(whole)) else whole
        rest = whole[len(title) :]
    if len(title) > _LONGEST_CHINESE_TITLE:
        title, rest = title[:_LONGEST_CHINESE_TITLE] + "…", "…" + title[_LONGEST_CHINESE_TITLE:] + rest
    return Headline(_PLEA_TO_SHARE.sub("", title).rstrip("。 "), rest.lstrip(_DANGLING))


def _tidy_chinese(text: str) -> str:
    text = " ".join(text.replace("##", " ").replace("#", "").split())
    text = _GAP_IN_CHINESE.sub("", text)
    return text[:-3].rstrip() + "…" if text.endswith("...") else text.rstrip(_DANGLING)
