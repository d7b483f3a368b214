"""An event's headline and developments: editors' word first, then the choice of methods.developments."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from heapq import nlargest
from typing import NamedTuple

from ranking.news.display.contenders import Contender, StoryFacts
from ranking.news.methods.developments import choose_lead, distinct

_ON_A_CARD = 4  # with the headline
_COMPETE_FOR_A_CARD = 20
_STALE = timedelta(days=1)  # what is this much older than the headline does not stand beneath it
_ON_A_PAGE = 25

Group = list[StoryFacts]  # the story to show, and then those that say the same


class Outline(NamedTuple):
    head: int  # the story
    groups: list[Group]  # newest first, the head's among them


def card_outline(contenders: Sequence[Contender], preferred: Sequence[Contender] | None = None) -> Outline:
    """The head, and a few of the newest developments: of those `preferred`, if any are."""
    head = _head(contenders)
    recent = (each for each in contenders if each.facts.first_at >= head.facts.first_at - _STALE)
    return _outline(head, _of_the_course(preferred or recent)[:_COMPETE_FOR_A_CARD], _ON_A_CARD)


def newest(contenders: Iterable[Contender]) -> list[Contender]:
    """As many as a card can show."""
    return nlargest(_ON_A_CARD, contenders, key=lambda each: each.facts.first_at)


def page_outline(contenders: Sequence[Contender], on_the_card: Outline) -> Outline:
    """The event's whole course. It has all that the card has, and the stories that editors' marks set apart."""
    promised = {group[0].id for group in on_the_card.groups}
    head = next((each for each in contenders if each.facts.id == on_the_card.head), None) or _head(contenders)
    others = [
        each._replace(development=each.development._replace(weight=math.inf)) if each.facts.id in promised else each
        for each in _of_the_course(contenders)
    ]
    apart = [[each.facts] for each in contenders if each.facts.stands_apart and each is not head]
    groups = _outline(head, others, _ON_A_PAGE).groups + apart
    return Outline(head.facts.id, sorted(groups, key=_began, reverse=True))


def _head(contenders: Sequence[Contender]) -> Contender:
    if pinned := [each for each in contenders if each.facts.pinned_at]:
        return max(pinned, key=lambda each: each.facts.pinned_at or each.facts.first_at)
    eligible = {each.facts.id: each for each in _of_the_course(contenders) or contenders}
    return eligible[choose_lead([each.development for each in eligible.values()]).story]


def _of_the_course(contenders: Iterable[Contender]) -> list[Contender]:
    return [each for each in contenders if not each.facts.stands_apart]


def _outline(head: Contender, others: Sequence[Contender], limit: int) -> Outline:
    facts = {each.facts.id: each.facts for each in (head, *others)}
    groups = distinct([each.development for each in others], head.development, limit)
    return Outline(head.facts.id, [[facts[development.story] for development in group] for group in groups])


def _began(group: Group) -> datetime:
    return min(facts.first_at for facts in group)
