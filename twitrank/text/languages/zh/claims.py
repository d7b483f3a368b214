"""How Chinese denies a report, or negates a word."""

import re

from twitrank.text.languages.rules import ClaimRules
from twitrank.text.tokens import HAN

_DENIAL = re.compile("辟谣|谣言|谣传|造谣|不实|不属实|否认|假的|假消息|假新闻|误传|误报|系伪造|子虚乌有")
_NEGATION = re.compile(f"(?:没有|并非|不会|不是|[不未没无])([{HAN}]{{2}})")
_OUTCOME = re.compile("全部(?:获救|找到|脱险|救出)|扑灭|得到控制|(?:预警|警报|封控|响应)已?解除|恢复通[车行航]")
_TITLE = re.compile("【[^【】]+】")


def _main_point(text: str) -> str:
    """A post makes its point in its title or first sentence."""
    title = _TITLE.search(text)
    return title[0] if title else text.partition("。")[0]


RULES = ClaimRules(main_point=_main_point, denial=_DENIAL, outcome=_OUTCOME, negated=_NEGATION.findall)
