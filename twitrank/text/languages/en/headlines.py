"""Cuts an English post into a headline and the text that follows it."""

import re

from twitrank.text.languages.en.clauses import LONGEST_HEADLINE, awaits_more, has_verb, shortened, whole_part
from twitrank.text.languages.en.clutter import clean_sentence, without_bare_links, without_ending
from twitrank.text.languages.en.parts import find_parts
from twitrank.text.languages.rules import HeadlineParts, HeadlineRules

_SENTENCES_TRIED = 4
_LATER_SENTENCE_COST = 0.45
# In words.
_FEWEST = 3
_FEWEST_TO_STAND_ALONE = 5  # before a colon; fewer name a speaker or a topic

_SENTENCE_END = re.compile(r"""(?:(?<=[\w%)'’"”][.!?])|(?<=[.!?]["”’'])|(?<=[!?]{2})) +(?=[A-Z\d"“‘'#@(])""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Sta?|Mt|Ft|Jr|Sr|Gov|Sen|Rep|Gen|Lt|Col|Sgt|Capt|Supt|Pres|Prof|Sec|Rev|Dept|Inc|Corp|Co"
    r"|No|ext|Rd|Ave|Blvd|Hwy|Brgy|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Calif|Colo|Fla|Ariz|Okla|Conn|Mass|Mich|Va|Pa|Ga|vs?"
    r"|approx|mag)|\b(?:[A-Za-z]\.)+[A-Za-z])\.$"
)
_BULLET = re.compile(r"\s(?=[RM]T @)|\s[|•·►»*~]+\s|\s-{2,}>|\s>+\s")
_CUT = re.compile(r"(?:…|\.{3,})")
# Feeds post an article's title, a colon or a dash, and its first words.
_TITLE_END = re.compile(r"(?::| [-–—]) (?=[A-Z\d\"“(#@])")
_QUOTATION_MARK = re.compile('["“”]')
_ENDS_CUT = re.compile(r"…\W*$")
_PERSONAL = re.compile(
    r"\b(?:I(?!-?\s?\d)|i|[Ii]['’]m|[Mm]y|me|[Ww]e|[Oo]ur|[Yy]our?|[Hh]ere['’]s|lol|omg"
    r"|[Pp]ray\w*|[Pp]lease|Hop(?:e|ing)|Maybe|[Tt]hanks?|[Tt]houghts|[Ss]tay safe)\b"
)
_NEEDS_CONTEXT = re.compile(
    r"(?:He|She|It|They|This|That|These|Those|His|Her|Their|But|And|So|Also|Meanwhile|Just|Its|Seems)\b"
)
_TEASER = re.compile(
    r"(?:How|Why|What|Here|See|Watch|Read|Check|Follow|Click|Stay|Listen|Find"
    r"|Get|Learn|Look|For (?:more|the latest))\b",
    re.IGNORECASE,
)


def _split(plain: str) -> HeadlineParts:
    """The sentence that makes the best headline; the earlier, the likelier."""
    sentences = [clean for sentence in _sentences(plain) if (clean := clean_sentence(sentence))]
    titles = [_as_title(sentence) for sentence in sentences[:_SENTENCES_TRIED]]
    if not titles:
        return HeadlineParts("", "")
    best = min(range(len(titles)), key=lambda index: _faults(titles[index]) + _LATER_SENTENCE_COST * index)
    is_whole = len(titles[best].split()) == len(sentences[best].split())
    return HeadlineParts(titles[best], " ".join(sentences[best + is_whole :]))


def _sentences(plain: str) -> list[str]:
    text = _BULLET.sub("\n", _CUT.sub("…\n", without_bare_links(plain)))
    sentences: list[str] = []
    for line in text.splitlines():
        start = 0
        for end in _SENTENCE_END.finditer(line):
            if not _ABBREVIATION.search(line, max(end.start() - len("approx. "), start), end.start()):
                sentences += _title_and_text(line[start : end.start()])
                start = end.end()
        sentences += _title_and_text(line[start:])
    return sentences


def _title_and_text(sentence: str) -> list[str]:
    for end in _TITLE_END.finditer(sentence):
        title, text = sentence[: end.start()], sentence[end.end() :]
        in_quotation = len(_QUOTATION_MARK.findall(title)) % 2
        runs_on = len(sentence.split()) > LONGEST_HEADLINE or _ENDS_CUT.search(text)
        if runs_on and not in_quotation and len(title.split()) >= _FEWEST_TO_STAND_ALONE - has_verb(title):
            return [title, text]
    return [sentence]


def _as_title(sentence: str) -> str:
    if cut := _ENDS_CUT.search(sentence):
        sentence = whole_part(sentence[: cut.start()].rpartition(" ")[0])  # its last word may be cut too
    elif awaits_more(sentence):  # a link stood there
        sentence = whole_part(sentence)
    title = _with_paired_marks(without_ending(shortened(sentence))).rstrip(" ,;:-–—")
    if title.endswith(".") and not _ABBREVIATION.search(title):
        title = title.rstrip(". ")
    return title[0].upper() + title[1:] if title.partition(" ")[0].islower() else title  # "iPhone" stays


def _with_paired_marks(title: str) -> str:
    """A quotation that was cut is closed, and a bracket that was cut goes."""
    if title.count("(") > title.count(")"):
        title = title.rpartition("(")[0].rstrip() or title[1:]
    marks = list(_QUOTATION_MARK.finditer(title))
    if len(marks) % 2 == 0:
        return title
    last = marks[-1]
    if last.start() and title[last.start() - 1] == " ":
        return title.rstrip(" ,.") + ("”" if last[0] == "“" else last[0])
    return title[: last.start()] + title[last.end() :]


def _faults(title: str) -> float:
    words = title.split()
    return (
        2.0 * (len(words) < _FEWEST)
        + 0.4 * (len(words) < 2 * _FEWEST)
        + 1.0 * (not has_verb(title))
        + 1.0 * bool(_PERSONAL.search(title))
        + 1.0 * ("?" in title or title.endswith("…"))
        + 1.0 * bool(_TEASER.match(title))
        + 0.8 * bool(_NEEDS_CONTEXT.match(title))
        + 0.6 * title.startswith(('"', "“"))
        + 0.7 * (sum(map(str.isupper, words)) > len(words) / 2)
        + 0.3 * ("!" in title)
    )


RULES = HeadlineRules(split=_split, faults=_faults, find_parts=find_parts)
