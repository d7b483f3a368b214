"""Counts, ids and flags, from the text of a cell.

Each parser returns None (an id: "") for an empty cell, and raises ValueError with a plain cause rather than guess.
"""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from twitrank.core.translation import gettext
from twitrank.files import limits
from twitrank.files.problems import UnreadableValue
from twitrank.text.unicode import normalize

MAX_COUNT = 2**31 - 1
_EXCEL_DIGITS = 15
_LONGEST_NUMERIC_ID = 20  # digits of 64 bits
_FEWEST_OWN_DIGITS = 12
_FEWEST_TO_TELL_DIGITS = 3
_FEWEST_TO_TELL_BITS = 200  # many true ids of X end in twelve zero bits
_LOG_CHANCE_TOO_SMALL = -3.3  # one in 2,000

_UNKNOWN = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "-", "–", "—", "\\n", "无"}
_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "是", "wahr", "vrai", "verdadero"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "0.0", "否", "falsch", "faux", "falso"], False
)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "千": 10**3, "万": 10**4, "萬": 10**4, "w": 10**4}
_MULTIPLES |= {"亿": 10**8, "億": 10**8, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]0+)?|\d{1,2}(?:,\d\d)+,\d{3}")
_SCALED = re.compile(r"(\d{1,15}(?:[.,]\d{1,20})?(?:e[+-]?\d{1,2})?) ?(" + "|".join(_MULTIPLES) + r")\+?")
# What a page shows around a number: "12 Likes", "Replies: 3", "转发 45", "1.2万次".
_LABELS = (
    r"likes?|liked|repl(?:y|ies)|comments?|re(?:tweet|post|blog)s?|boosts?|shares?|favou?rites?|followers?|following"
    r"|posts?|tweets?|转发|轉發|评论|評論|点赞|赞|讚|粉丝|关注|微博|次|条|个|人"
)
_LABEL = re.compile(rf"(?:{_LABELS})[.:数]?|[\[\]()\ue000-\uf8ff]")
_BARE_BUTTONS = ("转发", "评论", "赞")  # Weibo shows a button's name alone where the count is 0
_PREFIXED_ID = re.compile(
    r"(?:tag:search\.twitter\.com,2005|(?:tweet_?)?id(?::twitter\.com)?)[:_ =-] ?(\d+)|[a-z](\d{15,20})", re.I
)
_FLOAT_ID = re.compile(r"\d+[.,]0+|\d(?:[.,]\d+)?[eE]\+\d\d?|\d[.,]\d+[eE]\d\d?")


def is_unknown(cell: str) -> bool:
    """Whether a cell is one of the ways in which R, pandas, SQL and spreadsheets write "no value"."""
    return len(cell) < 5 and cell.lower() in _UNKNOWN


def _normal(cell: str) -> str:
    return normalize("NFKC", cell).strip()


@lru_cache(maxsize=1 << 14)  # most counts are small, and a look-up is faster still than the call
def parse_count(cell: str) -> int | None:
    """A whole number from 0 up, also as 1,200, 1 200, 12.0, 1.2K, 3万 or "12 likes"."""
    if len(cell) < 10 and cell.isdecimal():
        return int(cell)
    text = _normal(cell).lower()
    if text in _UNKNOWN:
        return None
    if text in _BARE_BUTTONS:
        return 0
    text = _LABEL.sub("", text).strip()
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        raise UnreadableValue(cell, gettext("could be {text} or {text}000; write it without the point", text=text[:-4]))
    if len(text) < 30 and _GROUPED.fullmatch(text):
        number = Decimal(re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", text)))
    elif scaled := _SCALED.fullmatch(text):
        number = Decimal(scaled[1].replace(",", ".")) * _MULTIPLES[scaled[2]]
    else:
        raise UnreadableValue(cell, gettext("is not a count"))
    if number != int(number):
        raise UnreadableValue(cell, gettext("is not a whole number"))
    if number > MAX_COUNT:
        raise UnreadableValue(cell, gettext("is too large for a count"))
    return int(number)


def parse_flag(cell: str) -> bool | None:
    text = cell.strip().lower()
    if text in _FLAGS or text in _UNKNOWN:
        return _FLAGS.get(text)
    raise UnreadableValue(cell, gettext("is neither true nor false"))


def rounded_id_error(cell: str) -> ValueError:
    return UnreadableValue(
        cell, gettext("was rounded by a spreadsheet; use the original file, or keep the column as text")
    )


def parse_id(cell: str) -> str:
    """An id as text. One that has been through a floating-point number is taken only if no digit can have changed."""
    if not (cell.isascii() and cell.isdigit()):
        cell = cell.strip()
        if is_unknown(cell):
            return ""
        if cell.startswith('="') and cell.endswith('"'):  # this and quotes are how people keep Excel from rounding
            cell = cell[2:-1]
        if (digits := cell.strip("'\"`’")).isdecimal():
            cell = _normal(digits)
        elif _FLOAT_ID.fullmatch(cell) and len(cell) < 40:
            number = Decimal(cell.replace(",", "."))
            if number >= 2**53 or int(number.as_tuple().exponent) > 0 or number != int(number):
                raise rounded_id_error(cell)
            cell = str(int(number))
        elif cell.startswith("#") and cell.endswith(("!", "?")):
            raise UnreadableValue(cell, gettext("is a spreadsheet's error, not an id"))
    if len(cell) > limits.MAX_ID:
        raise UnreadableValue(cell, gettext("is longer than {limit} characters", limit=limits.MAX_ID))
    return cell


def without_id_prefix(cell: str) -> str:
    """The digits of x1385699512715522051 or ID:42, as tools write ids that must not be taken for numbers."""
    return found[1] or found[2] if (found := _PREFIXED_ID.fullmatch(cell)) else cell


def may_be_rounded(post_id: str) -> bool:
    """Excel keeps 15 digits and zeroes the rest. An id that is nearly all zeros was made up that way."""
    return _is_too_long_for_excel(post_id) and _FEWEST_OWN_DIGITS <= len(post_id.rstrip("0")) <= _EXCEL_DIGITS


def _is_too_long_for_excel(post_id: str) -> bool:
    return _EXCEL_DIGITS < len(post_id) <= _LONGEST_NUMERIC_ID and post_id.isdecimal()


def ids_were_rounded(ids: Iterable[str]) -> bool:
    """Whether more of these ids end in zeros than chance explains. One Weibo id in ten does so anyway."""
    long_ids = set(filter(_is_too_long_for_excel, ids))
    zeros = [len(post_id) - _EXCEL_DIGITS for post_id in long_ids if may_be_rounded(post_id)]
    if not zeros or len(zeros) * 5 < len(long_ids):
        return False
    log_chance = math.log10(math.comb(len(long_ids), len(zeros))) - sum(zeros)
    return log_chance < _LOG_CHANCE_TOO_SMALL


def ids_were_floats(ids: Iterable[str]) -> bool:
    """Whether all these ids are what JavaScript or a data frame makes of a number with more than 53 bits."""
    count, by_digits, by_bits = 0, True, True
    for number in (int(post_id) for post_id in set(ids) if _is_too_long_for_excel(post_id) and int(post_id) > 10**17):
        count += 1
        by_digits = by_digits and number == Decimal(repr(float(number)))
        by_bits = by_bits and number == float(number)
        if not (by_digits or by_bits):
            return False
    return count >= (_FEWEST_TO_TELL_DIGITS if by_digits else _FEWEST_TO_TELL_BITS)
