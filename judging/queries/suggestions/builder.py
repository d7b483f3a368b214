"""The job that files new headlines under suggestions."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from judging.feeds.models import Headline
from judging.queries.models import Suggestion
from judging.queries.suggestions.clusters import EVENT_SPAN, FeedReport, assign_groups
from judging.queries.suggestions.keywords import FEWEST_WORDS, HeadlineText, bare_title, describe
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.queue import RunAgain

# Posts about an event come before the first headline does.
LEAD_TIME = timedelta(hours=6)

_A_TURN = 1000
_EARLIER_COMPARED = 8000
_DESCRIBED_FROM = 30


def suggest(progress: Progress) -> str:
    new = list(Headline.objects.filter(awaits_grouping=True).order_by("published_at", "pk")[:_A_TURN])
    if not new:
        return gettext("No new headlines.")
    span = (new[0].published_at - EVENT_SPAN, new[-1].published_at + EVENT_SPAN)
    nearby = Headline.objects.filter(published_at__range=span).annotate(suggestion_id=F("suggestions"))
    earlier = list(nearby.filter(suggestion_id__isnull=False).order_by("-published_at")[:_EARLIER_COMPARED])
    firsts: dict[int, int] = {}
    known_groups = [firsts.setdefault(headline.suggestion_id, index) for index, headline in enumerate(earlier)]
    headlines = [*earlier, *new]
    groups = assign_groups([FeedReport(bare_title(h.text), h.summary, h.published_at) for h in headlines], known_groups)

    joining = defaultdict(list)
    for headline, group in zip(new, groups[len(earlier) :], strict=True):
        joining[group].append(headline)
    for done, (group, members) in enumerate(joining.items()):
        progress.report(done, len(joining), gettext("Wording suggestions"))
        known = Suggestion.objects.filter(pk=earlier[group].suggestion_id).first() if group < len(earlier) else None
        _file_under(known or Suggestion(), members)
    if len(new) == _A_TURN:
        raise RunAgain(timezone.now(), gettext("More headlines are waiting."))
    return gettext("Headlines: {count:,}. Events: {total:,}.", count=len(new), total=len(joining))


def _file_under(suggestion: Suggestion, new: Sequence[Headline]) -> None:
    still_there = Headline.objects.filter(pk__in=[headline.pk for headline in new])
    members = sorted([*(suggestion.headlines.all() if suggestion.pk else ()), *new], key=lambda h: h.published_at)
    wording = describe([HeadlineText(h.text, h.summary, h.names, h.places) for h in members[:_DESCRIBED_FROM]])
    if len(wording.words.split()) < FEWEST_WORDS and not suggestion.pk:  # such as "Crossword", which is no event
        still_there.update(awaits_grouping=False)
        return
    start = (members[0].published_at - LEAD_TIME).replace(minute=0, second=0, microsecond=0)
    with transaction.atomic():
        if not still_there.update(awaits_grouping=False):
            return
        if not suggestion.pk:
            suggestion.save()
        row = Suggestion.objects.filter(pk=suggestion.pk)
        row.update(
            headline=wording.headline,
            outlets=len({headline.site for headline in members}),
            size=len(members),
            latest_at=members[-1].published_at,
            grown_at=timezone.now(),
        )
        row.filter(edited=False).update(words=wording.words, place=wording.place, event_time=start)
        suggestion.headlines.add(*still_there.values_list("pk", flat=True))
