"""Groups a step's news into stories and events, among the stored reports that are nearest in time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count
from typing import Any

from django.db.models import BigIntegerField, F, QuerySet

from ranking.news.decisions import holds
from ranking.news.methods.events import KnownEvents, group_events
from ranking.news.methods.stories import NEIGHBOURS, group
from ranking.news.methods.story_posts import StoryPost
from ranking.news.models import EditedEvent, Report, Story
from ranking.news.pipeline.outcomes import PostOutcome
from twitrank.posts.keys import SERIAL_BITS, time_of

_KEYS_AN_HOUR = 3600 << SERIAL_BITS
_REACH = 30 * 24 * _KEYS_AN_HOUR
_QUIET_SPELL = timedelta(days=2)
_TOP_STORIES = 2000
_COLUMNS = ("pk", "terms", "opening", "story", "wording", "places", "tags", "account_key", "story__event")


@dataclass
class Grouping:
    """Stories and events that grouping started have negative ids."""

    event_of: dict[int, int] = field(default_factory=dict)  # by story
    merged_stories: dict[int, int] = field(default_factory=dict)  # each with the one that took it in
    merged_events: dict[int, int] = field(default_factory=dict)
    moved: dict[int, int] = field(default_factory=dict)  # stored stories that now fit another event, with that event


def group_outcomes(outcomes: Sequence[PostOutcome]) -> Grouping:
    """Fills in the stories of those that have none."""
    posts = [each.story_post for each in outcomes if each.story_post and each.is_ungrouped]
    if not posts:
        return Grouping()
    events = KnownEvents(locked=set(EditedEvent.objects.values_list("pk", flat=True)))
    neighbours, with_places = [], []
    for row in _reports_around(posts[0].key, posts[-1].key):
        key, terms, opening, story, wording, places, tags, author, event, size = row
        post = StoryPost(key, key / _KEYS_AN_HOUR, terms, opening, story, wording, tags=tags)
        post.places, post.author = places or b"", author or 0
        neighbours.append(post)
        if places is not None:
            with_places.append(post)
        events.of_story[story], events.sizes[event] = event, size

    grouping = Grouping(events.of_story)
    if arriving := [post for post in posts if not post.story]:
        rescored = [post for post in posts if post.story]
        grouping.merged_stories = group(neighbours, arriving, holds.story_locks())
        for post in rescored:
            post.story = grouping.merged_stories.get(post.story, post.story)
    before = dict(events.of_story)
    merged = grouping.merged_events = group_events(with_places, posts, events, count(-1, -1))
    grouping.moved = {
        story: now for story, was in before.items() if (now := events.of_story[story]) not in (was, merged.get(was))
    }
    return grouping


def _reports_around(oldest: int, newest: int) -> list[tuple[Any, ...]]:
    """In time order."""

    def rows(reports: QuerySet[Report]) -> list[tuple[Any, ...]]:
        return list(reports.values_list(*_COLUMNS, "story__event__story_count"))

    last = min(newest + _REACH, BigIntegerField.MAX_BIGINT)
    earlier = rows(Report.objects.filter(pk__lte=newest, pk__gte=oldest - _REACH).order_by("-pk")[:NEIGHBOURS])
    later = rows(Report.objects.filter(pk__gt=newest, pk__lte=last).order_by("pk")[: NEIGHBOURS // 3])
    if len(earlier) == NEIGHBOURS:
        # On a busy site those span only hours, and an event that was quiet overnight must still be found.
        span = time_of(oldest) - _QUIET_SPELL, time_of(earlier[-1][0])
        top = Story.objects.filter(last_at__range=span).order_by(F("weight") * -1).values("pk")[:_TOP_STORIES]
        leads = Story.objects.filter(pk__in=top).values("lead")
        earlier += rows(Report.objects.filter(pk__in=leads, pk__lt=earlier[-1][0]).order_by("-pk"))
    return [*reversed(earlier), *later]
