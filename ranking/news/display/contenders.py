"""The stories that compete for an event's card or page, read with no more than the choice needs."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from ranking.news.display.past import totals_until
from ranking.news.display.samples import STANDS_APART
from ranking.news.methods.developments import Development
from ranking.news.models import FactCheck, Report, Story
from ranking.news.models.stories import NEW_WORDING
from ranking.news.outlets import is_widely_followed, outlets_among
from twitrank.posts.keys import time_of
from twitrank.posts.models import Account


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
    stands_apart: bool


class Contender(NamedTuple):
    facts: StoryFacts
    development: Development


def read_contenders(
    stories: QuerySet[Story], end: datetime | None, outlets: set[int] | None = None
) -> dict[int, list[Contender]]:
    """By event, the hottest first. A caller that knows the `outlets` among their sources saves asking again."""
    columns = stories.annotate(stands_apart=STANDS_APART).values_list(*StoryFacts._fields)
    found = {facts.id: facts for facts in map(StoryFacts._make, columns)}
    for story, totals in totals_until(end, found.values()).items():
        found[story] = found[story]._replace(**{name: totals[name] for name in totals.keys() & StoryFacts._fields})
    reports = Report.objects.filter(pk__in=[facts.lead_id for facts in found.values()])
    rows = reports.values_list("pk", "post__text", "post__followers", "clarity", "figures")
    leads = {row[0]: row[1:] for row in rows}
    found |= _since_their_figures(found, {key: figures for key, (*_, figures) in leads.items() if figures})
    if outlets is None:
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
        development = Development(
            facts.id, facts.first_at, facts.accounts, trusted, facts.weight, text, clarity, figures, facts.title
        )
        contenders[facts.event_id].append(Contender(facts, development))
    return contenders


def _since_their_figures(stories: dict[int, StoryFacts], of_leads: dict[int, dict[str, int]]) -> dict[int, StoryFacts]:
    """A story may begin with one toll and be headed by a later one, which is no older than its own first report."""
    wanted = {
        story: of_leads[facts.lead_id]
        for story, facts in stories.items()
        if facts.lead_id in of_leads and facts.posts > 1
    }
    reports = Report.objects.filter(NEW_WORDING, story__in=wanted, figures__isnull=False).order_by("pk")
    given: dict[int, dict[int, tuple[int, int | None]]] = defaultdict(dict)  # each account's first, by story
    for story, key, account, figures in reports.values_list("story", "pk", "account_key", "figures"):
        if figures and wanted[story].items() <= figures.items() and time_of(key) <= stories[story].last_at:
            given[story].setdefault(account or key, (key, account))
    return {
        story: stories[story]._replace(
            first_at=time_of(min(firsts.values())[0]),
            sources=[account for _, account in firsts.values()][: len(stories[story].sources)],
            accounts=min(len(firsts), stories[story].accounts),
        )
        for story, firsts in given.items()
    }
