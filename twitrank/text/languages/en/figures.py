"""The tolls that an English report gives: "12 dead", "kills twelve", "death toll rises to 12"."""

import re
from typing import NamedTuple

from twitrank.text.languages.rules import Toll

_SMALL_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_SPELLED = {word: value for value, word in enumerate(_SMALL_NUMBERS.split(), 1)}
_SCALES = {None: 1, "k": 1000, "thousand": 1000, "m": 10**6, "million": 10**6}
# Not part of a longer number, a sum of money, a time, a range or an age.
_NUMBER = (
    r"(?<![\w.,:/$£€#-])(?<!\bno )"
    rf"(?:(?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,8}}|\d{{1,3}}\.\d\d?(?= ?m))|(?P<word>{'|'.join(_SPELLED)}))"
    r"(?: ?(?P<scale>k|m|thousand|million))?\b(?![.,:/]\d|[-%]| (?:years?|yrs?|[ap]\.?m|days?|hours?|more|new|of)\b)"
)
_ROUGHLY = r"(?:(?:at ?least|over|more than|nearly|almost|about|around|some|up to|as many as) )?"
_PEOPLE = (
    r"(?:(?:people|persons?|others?|residents|students?|teachers?|children|child|adults?|men|man|women|woman|victims?"
    r"|civilians?|soldiers?|workers?|passengers?|hostages?|migrants?|customers|homes|households|(?:police )?officers?"
    r"|firefighters?|sailors?|miners?|tourists?|protesters?|pedestrians?|teens?|teenagers?|boys?|girls?|journalists?"
    r"|worshipp?ers|patients?|crew) )?"
)
_HAVE_BEEN = r"(?:(?:are|is|was|were|ha[sd]|have|been|now|still|remains?|confirmed|reported(?:ly)?|left|shot) ){0,4}"
_RISES_TO = r"\b[^.;\d]{0,60}?(?: (?:to|at|hits|reach(?:es|ed)|tops|passes|exceeds|nears|past|now|is|of)|:) "
_HOMES = r"(?:homes|houses|buildings|structures)"
# A toll from another year, or one that is only expected, is not this event's.
_NOT_NOW = re.compile(r"\b(?:last year|years? ago|anniversary|(?:in|since|of) (?:19|20)\d\d|feared|could|may have)\b")
_ALL_FOUND = re.compile(
    r"\b(?:all|both) (?:\w+ ){0,2}missing (?:\w+ ){0,4}(?:found|rescued|located)\b"
    r"|\b(?:all|everyone|everybody) (?:(?!not |yet )\w+ ){0,4}accounted for\b"
)
_NOT_YET = re.compile(r"\b(?:not|until|if|hop\w+|pray\w*)\b|n['’]t\b")


class _Wording(NamedTuple):
    hint: re.Pattern[str]  # quick to look for, and in every match of the patterns
    patterns: list[re.Pattern[str]]


def _wording(hint: str, *patterns: str) -> _Wording:
    return _Wording(re.compile(hint), [re.compile(pattern) for pattern in patterns])


def _number_then(state: str) -> str:
    return rf"{_NUMBER}\+? {_PEOPLE}{_HAVE_BEEN}(?:{state})\b"


def _then_number(verb: str, counted: str = "") -> str:
    # In "two killed 40 injured", the 40 belongs to the word after it.
    return rf"(?:{verb}) {_ROUGHLY}{_NUMBER}{counted}(?! (?:injured|wounded|hurt|missing))"


_WORDINGS = {
    Toll.DEAD: _wording(
        "dea[dt]|kill|die|toll|fatal",
        rf"\b(?:death toll|death count|toll|number of (?:dead|deaths)){_RISES_TO}{_ROUGHLY}{_NUMBER}",
        rf"\bdeaths (?:now )?(?:at|(?:rise|climb)s? to|reach) {_ROUGHLY}{_NUMBER}",
        _number_then("dead|killed|died?|dies|deaths?|fatalit(?:y|ies)"),
        _then_number(r"\bkill(?:s|ed|ing)"),
    ),
    Toll.INJURED: _wording(
        "injur|wound|hurt",
        _number_then("injured|wounded|hurt|injuries"),
        _then_number(r"\b(?:injur(?:es|ing)|wound(?:s|ing))"),
    ),
    Toll.MISSING: _wording("missing|unaccounted", _number_then("missing|unaccounted")),
    Toll.EVACUATED: _wording(
        "evacu|fle[ed]",
        _number_then("evacuated|evacuees|flee|fled|(?:forced|ordered|told) to (?:flee|evacuate)"),
        _then_number(r"\bevacuat(?:es|ion of)"),
    ),
    Toll.HOMES_DESTROYED: _wording(
        "destroy",
        rf"{_NUMBER} {_HOMES} {_HAVE_BEEN}destroyed",
        _then_number(r"\bdestroy(?:s|ed|ing)", f" {_HOMES}"),
    ),
    Toll.WITHOUT_POWER: _wording("power|electricity", _number_then("(?:without|lose|lost) (?:power|electricity)")),
    Toll.CASES: _wording("cases", rf"{_NUMBER} (?:confirmed|total) (?:[\w-]+ )?cases"),
}


def find_figures(text: str) -> dict[Toll, int]:
    figures = {}
    for toll, (hint, patterns) in _WORDINGS.items():
        if hint.search(text) and (found := next(filter(None, (each.search(text) for each in patterns)), None)):
            count = _SPELLED.get(found["word"]) or float(found["digits"].replace(",", ""))
            figures[toll] = round(count * _SCALES[found["scale"]])
    if ("missing" in text or "accounted" in text) and _ALL_FOUND.search(text) and not _NOT_YET.search(text):
        figures[Toll.MISSING] = 0
    return {} if figures and _NOT_NOW.search(text) else figures
