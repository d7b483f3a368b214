"""When an event's reports are worth an alert. Live alerts and a beat's preview both go by this."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

from ranking.beats.rules import PostFacts, Rules
from ranking.news.methods.figures import FigureReport, standing_tolls
from ranking.news.methods.harm import REASON_POINTS
from ranking.news.methods.members import Member, independent
from ranking.news.methods.prominence import post_points
from twitrank.text.claims import tells_outcome
from twitrank.text.languages.rules import Toll
from twitrank.text.markup import own_words

# An event is judged by its latest reports.
RECENT_REPORTS, RECENT_SPAN = 100, timedelta(hours=24)

# The matters of developments, beside the tolls.
ORDER, OUTCOME, STORY, SURGE = "order", "outcome", "story", "surge"

_LEAST_POINTS = (0.0, 3.0, 5.5)  # by Importance; nine in ten of outlets' events reach the second, and one the third
_PRINTABLE = 0.5  # the clarity of a post that is surely news, and reads as a headline
_CLARITY_POINTS = 3
_CONFIRMED = 2  # voices
_IN_PASSING, _VOICES_NOT_IN_PASSING = 0.2, 3
_SUREST = 5
# A toll is news again when it is so many times what was told, and at least so high.
_TOLL_STEPS = {Toll.DEAD: (2, 1), Toll.MISSING: (3, 5), Toll.INJURED: (3, 10), Toll.EVACUATED: (5, 1000)}
_PAUSE = timedelta(minutes=30)  # after an alert; only the first deaths break it
_PAUSE_BEFORE_A_STORY = timedelta(hours=3)
_VOICES_OF_A_STORY, _POINTS_OF_A_STORY = 5, 3.5
# A surge is so many voices in a few minutes, at so many times the pace of the hour before.
_SURGE_SPAN, _BEFORE_A_SURGE = timedelta(minutes=5), timedelta(hours=1)
_VOICES_OF_A_SURGE, _PACE_OF_A_SURGE, _POINTS_OF_A_SURGE = 4, 4, 3.0


class Sighting(NamedTuple):
    """A report, with what alerting reads of its post."""

    report: Member
    story: int
    story_began: datetime
    post: PostFacts
    is_trusted: bool  # by an outlet, or an account that has a name to lose
    has_link: bool

    @property
    def key(self) -> int:
        return self.report.post_id

    @property
    def points(self) -> float:
        return post_points(self.report.importance, self.report.urgency, REASON_POINTS[self.report.reason])

    @property
    def is_printable(self) -> bool:
        return self.report.clarity >= _PRINTABLE


class Watch(NamedTuple):
    """All of a beat that decides what it alerts of. Beats that are alike in this are judged once."""

    rules: Rules
    sureness: int
    importance: int


class Told(NamedTuple):
    """What a beat's alerts have said of an event."""

    at: datetime
    facts: Mapping[str, int]

    @classmethod
    def after(cls, before: "Told | None", at: datetime, facts: Mapping[str, int]) -> "Told":
        if before is None:
            return cls(at, facts)
        matters = before.facts.keys() | facts.keys()
        return cls(max(before.at, at), {each: max(before.facts.get(each, 0), facts.get(each, 0)) for each in matters})


class Trigger(NamedTuple):
    sighting: Sighting
    matter: str  # empty for a new event
    facts: dict[str, int]  # that the alert tells


def voices(sightings: Sequence[Sighting]) -> int:
    """Independent accounts, of which a trusted one counts as two. So does an outlet's article that several share."""
    originals = [each for each in sightings if not each.report.is_repost]
    trusted, articles = {each.key for each in originals if each.is_trusted}, _shared_articles(originals)
    reports = independent([each.report for each in sightings])
    return len(reports) + sum(report.post_id in trusted or report.wording in articles for report in reports)


def _shared_articles(originals: Sequence[Sighting]) -> set[int]:
    """The wordings of headlines that two accounts have posted with a link."""
    sharers = {(each.report.wording, each.report.origin) for each in originals if each.has_link and each.is_printable}
    return {wording for wording, count in Counter(wording for wording, _ in sharers).items() if count > 1}


class RecentReports:
    """One event's, oldest first. What holds for every beat is worked out once."""

    def __init__(self, sightings: Sequence[Sighting]) -> None:
        self.sightings = sightings

    @cached_property
    def voices(self) -> int:
        return voices(self.sightings)

    def first_alert(self, watch: Watch, caught: Sequence[Sighting]) -> Trigger | None:
        """For an event that the beat has not told of. `caught` has the reports that meet its rules."""
        if not caught:
            return None
        is_chosen = bool(watch.rules.handles)  # whoever names an account trusts it, and wants all that it reports
        if self.voices + is_chosen < watch.sureness:
            return None
        if max(each.points for each in caught) + math.log2(self.voices) < _LEAST_POINTS[watch.importance]:
            return None
        is_marginal = len(caught) < _IN_PASSING * len(self.sightings)
        if is_marginal and not is_chosen and voices(caught) < _VOICES_NOT_IN_PASSING:
            # An event elsewhere, with a few posts that mention the beat: only harm there is news to it.
            caught = [each for each in caught if each.report.reason]
            if not caught:
                return None
        best = _best(caught)
        is_enough = best.is_printable or best.is_trusted or is_chosen or watch.sureness < _CONFIRMED
        return Trigger(best, "", _facts_of(best)) if is_enough or voices(caught) >= _SUREST else None

    def development(self, watch: Watch, told: Told, now: datetime) -> Trigger | None:
        """The gravest matter that is news to those who were `told`, in the words of a post written since."""
        for matter, (value, sightings) in self._matters.items():
            if _is_major(matter, value, told, now):
                fitting = [each for each in sightings if watch.rules.allows(each.post)]
                if fitting and self._is_sure(watch, sightings) and (best := _best(fitting)).is_printable:
                    return Trigger(best, matter, _facts_of(best) | {matter: value})
        if now - told.at >= _PAUSE and self._surge and self._is_sure(watch, self._surge):
            fitting = [each for each in self._surge if each.is_printable and watch.rules.catches(each.post)]
            if fitting and (best := _best(fitting)).points >= _POINTS_OF_A_SURGE:
                return Trigger(best, SURGE, _facts_of(best))
        if now - told.at >= _PAUSE_BEFORE_A_STORY:
            for sightings in self._widely_carried:
                fitting = [each for each in sightings if watch.rules.allows(each.post)]
                is_new = fitting and sightings[0].story_began > told.at
                if is_new and (best := _best(fitting)).is_printable and best.points >= _POINTS_OF_A_STORY:
                    return Trigger(best, STORY, _facts_of(best))
        return None

    @property
    def facts(self) -> dict[str, int]:
        return {matter: value for matter, (value, _) in self._matters.items()}

    def _is_sure(self, watch: Watch, sightings: Sequence[Sighting]) -> bool:
        return watch.sureness <= _CONFIRMED or voices(sightings) >= watch.sureness

    @cached_property
    def _matters(self) -> dict[str, tuple[int, list[Sighting]]]:
        """Those that are confirmed, gravest first, each with its value and the reports that give it."""
        with_figures = {each.key: each for each in self.sightings if each.report.figures}
        reports = independent([each.report for each in with_figures.values()]) if with_figures else []
        tolls = standing_tolls(
            FigureReport(each.post_id, each.posted_at, each.figures or {}, with_figures[each.post_id].is_trusted)
            for each in reports
        )
        matters: dict[str, tuple[int, list[Sighting]]] = {
            toll: (tolls[toll], [each for each in with_figures.values() if _facts_of(each).get(toll) == tolls[toll]])
            for toll in _TOLL_STEPS
            if toll in tolls
        }
        for matter in (ORDER, OUTCOME):
            saying = [each for each in self.sightings if matter in _facts_of(each)]
            if saying and voices(saying) >= _CONFIRMED:
                matters[matter] = (1, saying)
        return matters

    @cached_property
    def _surge(self) -> list[Sighting]:
        """The latest reports, if they came in a rush: shots at a march join its event before anybody has a toll."""
        start = self.sightings[-1].report.posted_at - _SURGE_SPAN
        rush = [each for each in self.sightings if each.report.posted_at > start]
        if len(rush) < _VOICES_OF_A_SURGE or self.sightings[0].report.posted_at > start - _BEFORE_A_SURGE:
            return []  # too few, or the event is too young or too busy for its pace to be known
        before = sum(start - _BEFORE_A_SURGE < each.report.posted_at <= start for each in self.sightings)
        is_sudden = len(rush) / _SURGE_SPAN.seconds >= _PACE_OF_A_SURGE * before / _BEFORE_A_SURGE.seconds
        return rush if is_sudden and voices(rush) >= _VOICES_OF_A_SURGE else []

    @cached_property
    def _widely_carried(self) -> list[list[Sighting]]:
        """The reports of each story that many accounts carry, newest story first."""
        stories: dict[int, list[Sighting]] = {}
        for sighting in self.sightings:
            stories.setdefault(sighting.story, []).append(sighting)
        several = (each for each in reversed(stories.values()) if 2 * len(each) >= _VOICES_OF_A_STORY)
        return [sightings for sightings in several if voices(sightings) >= _VOICES_OF_A_STORY]


def _is_major(matter: str, value: int, told: Told, now: datetime) -> bool:
    before = told.facts.get(matter, 0)
    factor, least = _TOLL_STEPS.get(matter, (2, 1))  # type: ignore[call-overload]
    is_first_death = matter == Toll.DEAD and not before
    return value >= max(least, factor * before) and (is_first_death or now - told.at >= _PAUSE)


def _best(sightings: Sequence[Sighting]) -> Sighting:
    return max(sightings, key=lambda each: (each.is_printable, each.points + _CLARITY_POINTS * each.report.clarity))


def _facts_of(sighting: Sighting) -> dict[str, int]:
    facts = dict(sighting.report.figures or {})
    if sighting.report.reason == ORDER:
        facts[ORDER] = 1
    if _tells_outcome(sighting.post.text):
        facts[OUTCOME] = 1
    return facts


@lru_cache(maxsize=10_000)
def _tells_outcome(text: str) -> bool:
    return tells_outcome(own_words(text))
