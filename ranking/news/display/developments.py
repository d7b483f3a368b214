"""An event's headline and developments: editors' word first, then the choice of methods.developments."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from ranking.news.display.past import totals_until
from ranking.news.methods.developments import Development, choose_lead, distinct
from ranking.news.methods.headline import split_headline
from ranking.news.models import FactCheck, Report, Story
from ranking.news.outlets import is_widely_followed, outlets_among
from twitrank.posts.models import Account

_ON_A_CARD = 4  # with the headline
_COMPETE_FOR_A_CARD = 20
_STALE = timedelta(days=1)  # what is this much older than the headline does not stand beneath it
_ON_A_PAGE = 25
DOUBTED = (FactCheck.DISPUTED, FactCheck.FALSE)


class StoryFacts(NamedTuple):
    """The columns of a story that the choice reads."""

    id: int
    event_id: int
    lead_id: int
    account_key: int | None
    sources: list[int | None]
    posts: int
    accounts: int
    weight: float
    heat: float
    first_at: datetime
    last_at: datetime
    pinned_at: datetime | None
    fact_check: str
    title: str


class Contender(NamedTuple):
    facts: StoryFacts
    development: Development
    text: str  # of its lead post

    def with_headline(self) -> Development:
        return self.development._replace(headline=self.facts.title or split_headline(self.text).title)


Group = list[StoryFacts]  # the story to show, and then those that say the same


class Outline(NamedTuple):
    head: int  # the story
    groups: list[Group]  # newest first, the head's among them


def read_contenders(stories: QuerySet[Story], end: datetime | None) -> dict[int, list[Contender]]:
    """By event, the hottest first."""
    found = {facts.id: facts for facts in map(StoryFacts._make, stories.values_list(*StoryFacts._fields))}
    for story, totals in totals_until(end, found.values()).items():
        found[story] = found[story]._replace(**{name: totals[name] for name in totals.keys() & StoryFacts._fields})
    reports = Report.objects.filter(pk__in=[facts.lead_id for facts in found.values()])
    leads = {key: row for key, *row in reports.values_list("pk", "post__text", "post__followers", "clarity", "figures")}
    sources = {key for facts in found.values() for key in (facts.account_key, *facts.sources) if key}
    outlets = outlets_among(Account.objects.filter(pk__in=sources))

    contenders = defaultdict(list)
    for facts in sorted(found.values(), key=lambda facts: (facts.heat, facts.id), reverse=True):
        if facts.lead_id not in leads:
            continue  # erased since the stories were read
        text, followers, clarity, figures = leads[facts.lead_id]
        trusted = (
            facts.fact_check == FactCheck.CONFIRMED
            or is_widely_followed(followers)
            or not outlets.isdisjoint([facts.account_key, *facts.sources])
        )
        clarity = 1.0 if facts.title else clarity
        development = Development(facts.id, facts.first_at, facts.accounts, trusted, facts.weight, clarity, figures)
        contenders[facts.event_id].append(Contender(facts, development, text))
    return contenders


def card_outline(contenders: Sequence[Contender], matching: Sequence[Contender] | None = None) -> Outline:
    """The head, and a few of the newest developments: of those `matching`, if the reader typed words."""
    head = _head(contenders)
    recent = (each for each in contenders if each.facts.first_at >= head.facts.first_at - _STALE)
    return _outline(head, _believed(matching or recent)[:_COMPETE_FOR_A_CARD], _ON_A_CARD)


def page_outline(contenders: Sequence[Contender], on_the_card: Outline) -> Outline:
    """The event's whole course. It has all that the card has, and what editors have disputed or called false."""
    promised = {group[0].id for group in on_the_card.groups}
    head = next((each for each in contenders if each.facts.id == on_the_card.head), None) or _head(contenders)
    others = [
        each._replace(development=each.development._replace(weight=math.inf)) if each.facts.id in promised else each
        for each in _believed(contenders)
    ]
    doubted = [[each.facts] for each in contenders if each.facts.fact_check in DOUBTED and each is not head]
    groups = _outline(head, others, _ON_A_PAGE).groups + doubted
    return Outline(head.facts.id, sorted(groups, key=_began, reverse=True))


def _head(contenders: Sequence[Contender]) -> Contender:
    if pinned := [each for each in contenders if each.facts.pinned_at]:
        return max(pinned, key=lambda each: each.facts.pinned_at or each.facts.first_at)
    eligible = {each.facts.id: each for each in _believed(contenders) or contenders}
    return eligible[choose_lead([each.development for each in eligible.values()]).story]


def _believed(contenders: Iterable[Contender]) -> list[Contender]:
    return [each for each in contenders if each.facts.fact_check not in DOUBTED]


def _outline(head: Contender, others: Sequence[Contender], limit: int) -> Outline:
    facts = {each.facts.id: each.facts for each in (head, *others)}
    groups = distinct([each.with_headline() for each in others], head.with_headline(), limit)
    return Outline(head.facts.id, [[facts[development.story] for development in group] for group in groups])


def _began(group: Group) -> datetime:
    return min(facts.first_at for facts in group)
