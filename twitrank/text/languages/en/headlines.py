"""Cuts an English post into a headline and the text that follows it."""

import re

from twitrank.text.languages.rules import HeadlineParts, HeadlineRules

# In characters.
_SHORTEST_FIRST_LINE = 30  # a shorter one is a label
_SHORTEST_SENTENCE = 40
_SHORTEST_CLAUSE = 60
_ONE_LINE = 90
_LONG_TITLE = 140
_LONGEST_TITLE = 240
_CUT_TITLE = 190

_BARE_LINK = re.compile(r"\b(?:[\w-]{1,63}\.){1,4}[a-z]{2,6}/\S*|\bhttps?\S{0,200}…|\bh(?:t|tt)?…")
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
_PERSONAL = re.compile(r"\b(?:I|I'm|[Mm]y|[Ww]e|[Yy]our?|[Hh]ere's|lol|omg)\b")
_DANGLING = " \n:-–—|,>：，"


def _split(plain: str) -> HeadlineParts:
    lines = _LABEL.sub("", _BARE_LINK.sub("", plain)).splitlines()
    title, rest = _first_line([line for line in map(_tidy_line, lines) if line])
    if len(title) > _ONE_LINE and (sentence := _first_sentence(title)):
        title, rest = sentence.rstrip(), f"{title[len(sentence) :]} {rest}"
    if kept := _shortened(title):
        title, rest = kept + "…", f"…{title[len(kept) :].lstrip(', ')} {rest}"
    if title.endswith(".") and "." not in title[-4:-1]:  # but "U.S." stays
        title = title[:-1]
    if title.partition(" ")[0].islower():  # but "iPhone" stays
        title = title[0].upper() + title[1:]
    return HeadlineParts(title, rest.strip())


def _first_line(lines: list[str]) -> HeadlineParts:
    if len(lines) < 2 or len(lines[0]) >= _SHORTEST_FIRST_LINE:
        return HeadlineParts("".join(lines[:1]), " ".join(lines[1:]))
    label, line, *others = lines
    separator = ": " if label[-1].isalnum() else " "
    return HeadlineParts(label + separator + line, " ".join(others))


def _first_sentence(line: str) -> str:
    """With the space after it, or "" if the line is one sentence."""
    for end in _SENTENCE_END.finditer(line, _SHORTEST_SENTENCE):
        sentence = line[: end.end()]
        after_abbreviation = _ABBREVIATION.search(line, end.start() - len("Calif"), end.start())
        if not after_abbreviation and _quotes_are_closed(sentence):
            return sentence
    return ""


def _shortened(sentence: str) -> str:
    """A long sentence up to a clause that only adds detail, or "" if it can stay whole."""
    if len(sentence) > _LONG_TITLE:
        for clause in _LAST_CLAUSE.finditer(sentence, _SHORTEST_CLAUSE, _LONG_TITLE + 10):
            kept = sentence[: clause.start()]
            # After an odd comma we are inside an aside, and the verb is still to come.
            if kept.count(", ") % 2 == 0 and _quotes_are_closed(kept):
                return kept
    return sentence[:_CUT_TITLE].rsplit(" ", 1)[0] if len(sentence) > _LONGEST_TITLE else ""


def _tidy_line(line: str) -> str:
    words = line.split()
    end = len(words)
    while end and (words[end - 1].startswith("#") or not words[end - 1].strip(_DANGLING + ".")):
        end -= 1
    # A last tag after a small word is part of the sentence: "Floods in #Texas".
    if 0 < end < len(words) and words[end].startswith("#") and words[end - 1].islower() and len(words[end - 1]) <= 4:
        end += 1
    kept = " ".join(word[1:] if word[0] == "#" and word[1:2].isalpha() else word for word in words[:end])
    return _POINTER.sub("", kept.removeprefix(".")).rstrip(_DANGLING)


def _quotes_are_closed(text: str) -> bool:
    return text.count('"') % 2 == 0 and text.count("“") == text.count("”")


RULES = HeadlineRules(
    split=_split,
    personal=_PERSONAL,
    reporting_verbs=frozenset(["say", "says", "said", "saying", "according", "update"]),
)
