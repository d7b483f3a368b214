"""What the starter model reads in a Chinese post, beyond its cues and its signs of urgency."""

import re

from twitrank.text.characters import simplified
from twitrank.text.languages.rules import TraitRules

_OPENING = 160

_PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "programme": "直播[！：|丨#]|夜读|抽奖|小调查|考考你|发布了|发表了",
        "praise": "泪目|致敬|感动|暖心|好美|美！|祝福|感谢|谢谢|恭喜",
        "judgment": "觉得|感觉|应该|其实|真的|可能|希望|喜欢|也许|难道",
        "past": "[当昨前]天|上午|下午|凌晨|当晚",
        "private person": "[男女]子|女士|先生|小伙|老人|[男女]孩|[市村居]民|网友|家属",
        "speech": "[^小听传虽再据]说[，：是]|介绍|认为|指控|质疑|呼吁|要求",
        "exclamation": "！",
    }.items()
}


def _find(text: str) -> list[object]:
    opening = simplified(text[:_OPENING])
    return [pattern.search(opening) for pattern in _PATTERNS.values()]


RULES = TraitRules(
    names=tuple(_PATTERNS), find=_find, of_facts=("figure", "date", "attribution"), house_style=re.compile("[【】#]")
)
