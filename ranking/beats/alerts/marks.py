"""The alerts that editors raise, by marking as disputed or false what a beat has told of."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ranking.beats.alerts.beat_index import BeatIndex
from ranking.beats.alerts.history import MARKS, PastAlert, alerts_about
from ranking.beats.alerts.triggers import STORY
from ranking.beats.models import Alert
from ranking.news import events, stories
from ranking.news.models import Action, Decision, Event, Scope, Story

# A merge, or showing what was hidden, can bring a mark to a beat that has not heard of it.
MAY_BRING_A_MARK = (Action.DISPUTED, Action.FALSE, Action.MERGE, Action.SHOW)


def alerts_for_marks(decisions: Sequence[Decision], index: BeatIndex, now: datetime) -> list[Alert]:
    """Unsaved. They go by the marks that stand now, so one that was undone at once is told to nobody."""

    def targets(scope: Scope) -> set[int]:
        return {each.target for each in decisions if each.scope == scope and each.target}

    marked = {"fact_check__in": MARKS, "hidden": False}
    on_events = Event.objects.filter(pk__in=events.current_ids(targets(Scope.EVENT)).values(), **marked)
    on_stories = Story.objects.filter(pk__in=stories.current_ids(targets(Scope.STORY)).values(), **marked)
    found = [alert for event in on_events for alert in _for_an_event(event, now)]
    found += [alert for story in on_stories.select_related("event") for alert in _for_a_story(story, now)]
    return [alert for alert in found if alert.beat_id in index.by_beat]


def _for_an_event(event: Event, now: datetime) -> Iterator[Alert]:
    for beat, alerts in alerts_about([event.pk])[event.pk].items():
        if _last_mark([each for each in alerts if each.matter != STORY]) != event.fact_check:
            yield Alert(beat_id=beat, kind=event.fact_check, event=event.pk, post_id=alerts[0].post_id, raised_at=now)


def _for_a_story(story: Story, now: datetime) -> Iterator[Alert]:
    """To the beats whose alerts quoted it."""
    keys = set(story.reports.values_list("pk", flat=True))
    for beat, alerts in alerts_about([story.event_id])[story.event_id].items():
        quoting = [each for each in alerts if each.post_id in keys]
        if quoting and story.fact_check not in (_last_mark(quoting), story.event.fact_check):
            about = {"event": story.event_id, "post_id": quoting[0].post_id, "matter": STORY}
            yield Alert(beat_id=beat, kind=story.fact_check, raised_at=now, **about)


def _last_mark(alerts: Sequence[PastAlert]) -> str:
    return next((alert.kind for alert in reversed(alerts) if alert.kind in MARKS), "")
