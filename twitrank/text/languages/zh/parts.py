"""Who did what, and where, in a Chinese headline. Each is given only where the words around it leave no doubt."""

import re
from collections.abc import Sequence

from twitrank.text.languages.rules import Parts
from twitrank.text.places import find_places

# The tagger's verbs are often nouns, or the rest of a long name.
_DEED = re.compile(
    "宣布|回应|发布|警告|呼吁|建议|要求|否认|承认|确诊|去世|逝世|辞职|道歉|会见|访问|出席|签署|批准|驳斥|谴责|起诉|被捕|获刑"
    "|退役|夺冠|当选|举行|召开|通报|启动|暂停|取消|考察|视察|推出|辟谣|确认|公布|印发|部署"
)
_SPEAKS = re.compile("[：称说谈]|表示")
# The place that opens such a headline acts elsewhere, or is only where somebody is from.
_ELSEWHERE = re.compile("[向对赴籍访驻援]|外交|总统|总理|首相|外长|专家|[人队媒]")


def find_parts(title: str, actors: Sequence[str], verbs: Sequence[str]) -> Parts:
    subject = max((name for name in actors if title.startswith(name)), key=len, default="")
    if not subject:
        return Parts([], [], _where(title))
    deed = _DEED.match(title, len(subject))
    acts = deed or _SPEAKS.match(title, len(subject))
    return Parts([subject] if acts else [], [deed[0]] if deed else [], [])


def _where(title: str) -> list[str]:
    """The place that opens the headline, unless it names another, which could as well be the scene."""
    mentions = find_places(title)
    if not mentions or mentions[0].start or _ELSEWHERE.search(title, mentions[0].end, mentions[0].end + 3):
        return []
    narrowest = max(mentions, key=lambda mention: mention.place.depth)
    return [narrowest.name] if all(mention.place.contains(narrowest.place) for mention in mentions) else []
