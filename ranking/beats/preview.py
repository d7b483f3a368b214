"""The alerts that a beat would have raised in a week, had it been there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from ranking.beats.alerts.sightings import latest_reports, read_sightings
from ranking.beats.alerts.triggers import RECENT_REPORTS, RECENT_SPAN, RecentReports, Sighting, Told, Trigger, Watch
from ranking.beats.alerts.wording import label
from ranking.beats.catch import ENOUGH_EVENTS, caught_stories
from ranking.beats.models import Alert
from ranking.news.methods.headline import split_headline
from ranking.news.models import Report, Story
from twitrank.posts.index import Scope
from twitrank.posts.keys import key_at, time_of

_KEYS = Report.objects.order_by("pk").values_list("pk", flat=True)
_SPAN = timedelta(days=7)
_SHORTEST_SPAN = timedelta(hours=1)
_MOST_REPORTS = 3000  # of one event
_REPORTS_A_LOOK = 10  # an event that has been told of is judged again after so many, or after one that gives a figure


class ForeseenAlert(NamedTuple):
    at: datetime
    event: int
    trigger: Trigger

    @property
    def label(self) -> str:
        return label(Alert.Kind.DEVELOPMENT if self.trigger.matter else Alert.Kind.NEW, self.trigger.matter)

    @property
    def headline(self) -> str:
        return split_headline(self.trigger.sighting.post.text).title


@dataclass
class Preview:
    start: datetime
    end: datetime
    events: int
    alerts: list[ForeseenAlert]  # newest first
    is_latest_week: bool = True

    @property
    def alerts_a_day(self) -> float:
        return len(self.alerts) / (max(self.end - self.start, _SHORTEST_SPAN) / timedelta(days=1))


def preview(watch: Watch) -> Preview | None:
    """For the latest week of news, or else the last in which the beat catches any. None on a site that has no news."""
    if (newest := _KEYS.filter(pk__lte=key_at(timezone.now() + timedelta(seconds=1))).last()) is None:
        return None
    latest = _week_up_to(time_of(newest), watch)
    if latest.events or not (earlier := caught_stories(watch.rules, Scope(until=latest.start))):
        return latest
    last_caught = _KEYS.filter(story=next(iter(earlier)), pk__lte=key_at(latest.start)).latest("pk")
    return replace(_week_up_to(time_of(last_caught), watch), is_latest_week=False)


def _week_up_to(end: datetime, watch: Watch) -> Preview:
    """Or as much of that week as has news."""
    start = time_of(_KEYS.filter(pk__gte=key_at(end - _SPAN))[0])
    stories = caught_stories(watch.rules, Scope(since=start, until=end))
    events = list(dict.fromkeys(stories.values()))
    if len(events) >= ENOUGH_EVENTS:  # a busy beat is judged by its latest hours
        events = events[:ENOUGH_EVENTS]
        last_story = next(story for story, event in stories.items() if event == events[-1])
        start = max(start, min(Story.objects.filter(pk=last_story).values_list("last_at", flat=True), default=start))
    sightings = read_sightings(latest_reports(events, key_at(start - RECENT_SPAN), _MOST_REPORTS))
    alerts = [ForeseenAlert(at, event, each) for event, found in sightings.items() for at, each in replay(watch, found)]
    alerts = [alert for alert in alerts if start <= alert.at <= end]
    return Preview(start, end, len(events), sorted(alerts, key=lambda alert: alert.at, reverse=True))


def replay(watch: Watch, sightings: Sequence[Sighting]) -> Iterator[tuple[datetime, Trigger]]:
    """One event's alerts, with its reports as they are grouped now."""
    caught: set[int] = set()
    told: Told | None = None
    for place, newest in enumerate(sightings):
        if told is None and watch.rules.catches(newest.post):
            caught.add(newest.key)
        if not caught or (told and place % _REPORTS_A_LOOK and not (newest.report.figures or newest.is_trusted)):
            continue
        now, latest = newest.report.posted_at, sightings[max(place + 1 - RECENT_REPORTS, 0) : place + 1]
        recent = RecentReports([each for each in latest if now - each.report.posted_at <= RECENT_SPAN])
        if told:
            trigger = recent.development(watch, told, now)
        else:
            trigger = recent.first_alert(watch, [each for each in recent.sightings if each.key in caught])
        if trigger:
            told = Told.after(told, now, trigger.facts)
            yield now, trigger
