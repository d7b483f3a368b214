"""The tolls that a Chinese report gives: "12人死亡", "死亡12人", "3死5伤", "遇难人数升至12人"."""

import re

from twitrank.text.languages.rules import Toll

_SPELLED = {"两": 2} | {character: value for value, character in enumerate("一二三四五六七八九十", 1)}
_SCALES = {None: 1, "千": 1000, "万": 10_000}
_NUMBER = (
    r"(?<![\d.第十百千])"
    rf"(?:(?P<digits>\d{{1,8}}(?:\.\d\d?(?=[万千]))?)|(?P<word>[{''.join(_SPELLED)}]))(?P<scale>[万千])?[余多]?"
)
_PEOPLE = r"(?:人|例|名[一-鿿]{1,4}?)"
_RISES_TO = r"(?:人数|病例|人员|群众)?(?:已|共|累计)?(?:[上攀]?升至|增至|达到?|超过?|为)?"
# A day's increase, or a part of the total, is not the toll. It runs to the end of its clause.
_NOT_A_TOTAL = re.compile(r"(?:新增|再增|又有|其中|单日)[^，。；！】]*")


def _either_order(state: str, *others: str) -> list[re.Pattern[str]]:
    patterns = [
        rf"{_NUMBER}{_PEOPLE}(?:不幸|确认|仍|被?紧急)?(?:{state})",
        rf"(?:{state}){_RISES_TO}{_NUMBER}[人例名]",
        *others,
    ]
    return list(map(re.compile, patterns))


_WORDINGS = {
    Toll.DEAD: _either_order("死亡|遇难|丧生|身亡|罹难", rf"{_NUMBER}死(?=\d|[一两二三四五六七八九十多])"),
    Toll.INJURED: _either_order("受伤", rf"(?<=死){_NUMBER}伤"),
    Toll.MISSING: _either_order("失踪|失联"),
    Toll.EVACUATED: _either_order("转移安置|转移|疏散|撤离"),
    Toll.CASES: _either_order("确诊"),
}
_ALL_FOUND = re.compile("失[踪联][^，。；！未]{0,8}(?:全部|均已?)被?(?:获救|找到|救出|脱险|取得联系)")
_HINT = re.compile("死|难|丧生|身亡|伤|失[踪联]|转移|疏散|撤离|确诊")


def find_figures(text: str) -> dict[Toll, int]:
    if not _HINT.search(text):
        return {}
    totals = _NOT_A_TOTAL.sub("", text)
    figures = {}
    for toll, patterns in _WORDINGS.items():
        if matches := [found for pattern in patterns if (found := pattern.search(totals))]:
            first = min(matches, key=re.Match.start)
            count = _SPELLED.get(first["word"]) or float(first["digits"])
            figures[toll] = round(count * _SCALES[first["scale"]])
    if _ALL_FOUND.search(totals):
        figures[Toll.MISSING] = 0
    return figures
