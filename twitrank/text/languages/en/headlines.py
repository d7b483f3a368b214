"""Cuts an English post into a headline and the text that follows it."""

import re

from twitrank.text.languages.en.clauses import LONGEST_HEADLINE, awaits_more, has_verb, shortened, whole_part
from twitrank.text.languages.en.clutter import clean_sentence, without_bare_links, without_ending
from twitrank.text.languages.en.figures import find_figures
from twitrank.text.languages.en.lexicon import listed_tag
from twitrank.text.languages.en.parts import find_parts
from twitrank.text.languages.en.urgency import find_signs
from twitrank.text.languages.rules import HeadlineParts, HeadlineRules
from twitrank.text.languages.signs import Sign

_SENTENCES_TRIED = 4
_LATER_SENTENCE_COST = 0.45
_HARM_BONUS = 0.4  # less, so that a faultless opening, which says what happened, is kept
_LONGEST_ACRONYM = 3
# In words.
_FEWEST = 3
_FEWEST_TO_STAND_ALONE = 5  # before a colon; fewer name a speaker or a topic

_SENTENCE_END = re.compile(r"""(?:(?<=[\w%)'’"”][.!?])|(?<=[.!?]["”’'])|(?<=[!?]{2})) +(?=[A-Z\d"“‘'#@(])""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Sta?|Mt|Ft|Jr|Sr|Gov|Sen|Rep|Gen|Lt|Col|Sgt|Capt|Supt|Pres|Prof|Sec|Rev|Dept|Inc|Corp|Co"
    r"|No|So|ext|Rd|Ave|Blvd|Hwy|Brgy|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Calif|Colo|Fla|Ariz|Okla|Conn|Mass|Mich|Va|Pa|Ga|vs?"
    r"|approx|mag|Adj|Est|Sens|Reps|Bros|Ltd)|\b(?:[A-Za-z]\.)+[A-Za-z])\.$"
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
    r"(?:He|She|It|They|This|That|These|Those|His|Her|Their|But|And|So|Also|Meanwhile|Just|Its|Seems"
    r"|Now (?:he|she|it|they))\b"
)
_TEASER = re.compile(
    r"(?:How|Why|What|Here|See|Watch|Read|Check|Follow|Click|Stay|Listen|Find"
    r"|Get|Learn|Look|For (?:more|the latest)|Donate|Join|Tell|Sign up)\b",
    re.IGNORECASE,
)
_POINTS_TO_PICTURES = re.compile(r"(?i)\b(?:live (?:from|stream|feed|coverage)|(?:video|photo|pic|image|map)s? of)\b")
# An instrument's log, or a check-in: a time to the second, a bearing, a note in brackets, "@ The Pier".
_MACHINE_MADE = re.compile(r"\d:\d\d:\d\d|\d ?(?:km |mi )?[NSEW]{1,3} (?!of )[A-Z]|\[\w+ [^]]*\]|(?:^| )@ [A-Z]")
_HARM = frozenset({Sign.KILLING, Sign.INJURY, Sign.ORDER})
_CAPITALS = re.compile(r"[A-Z]+(?:['’][A-Z]+)?")


def _split(plain: str) -> HeadlineParts:
    """The sentence that makes the best headline; the earlier, the likelier."""
    sentences = [clean for sentence in _sentences(plain) if (clean := clean_sentence(sentence))]
    titles = [_as_title(sentence) for sentence in sentences[:_SENTENCES_TRIED]]
    if not titles:
        return HeadlineParts("", "")

    def cost(index: int) -> float:
        return _faults(titles[index]) + _LATER_SENTENCE_COST * index - _HARM_BONUS * _tells_harm(titles[index])

    best = min(range(len(titles)), key=cost) if len(titles) > 1 else 0
    is_whole = len(titles[best].split()) == len(sentences[best].split())
    return HeadlineParts(titles[best], " ".join(sentences[best + is_whole :]))


def _tells_harm(title: str) -> bool:
    return bool(find_figures(title.lower()) or _HARM & find_signs(title.lower()))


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
    if title.isupper() and len(title.split()) >= _FEWEST_TO_STAND_ALONE:
        title = _CAPITALS.sub(_in_title_case, title)
    return title[0].upper() + title[1:] if title.partition(" ")[0].islower() else title  # "iPhone" stays


def _in_title_case(word: re.Match[str]) -> str:
    """Wires and weather services write in capitals. Title Case keeps the names, which cannot be told from the rest."""
    tag = listed_tag(word[0].lower())
    if word[0] == "US" or (len(word[0]) <= _LONGEST_ACRONYM and not (tag or has_verb(f"they {word[0]}"))):
        return word[0]
    return word[0].lower() if tag in ("DT", "IN", "CC", "TO") else word[0].capitalize()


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
        + 1.5 * bool(_MACHINE_MADE.search(title))
        + 0.5 * bool(_POINTS_TO_PICTURES.search(title))
        + 0.8 * bool(_NEEDS_CONTEXT.match(title))
        + 0.6 * title.startswith(('"', "“"))
        + 0.7 * (sum(map(str.isupper, words)) > len(words) / 2)
        + 0.3 * ("!" in title)
    )


RULES = HeadlineRules(split=_split, faults=_faults, find_parts=find_parts)
