"""Writes a step's outcomes in transactions short enough that a grade never waits long behind one."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from ranking.news import events, stories
from ranking.news.decisions import holds, memberships
from ranking.news.methods.members import Member
from ranking.news.models import DoubtfulPost, EditedStory, Event, Membership, Report
from ranking.news.pipeline import backlog
from ranking.news.pipeline.neighbours import Grouping
from ranking.news.pipeline.outcomes import PostOutcome
from ranking.news.pipeline.regrouping import save_regrouping
from twitrank.core import sql
from twitrank.posts.write_path.bulk import copy_rows

_PIECE = 1000  # in posts that are not news
_NEWS_COST = 12  # a news post takes about as long to write as this many others
_REPORT_FIELDS = (
    "story",
    *(name.removesuffix("_id") for name in Member._fields),
    "places",
    "tags",
    "opening",
    "contradicts",
    "parts",
)


@dataclass
class _Step:
    event_of: dict[int, int]  # by story, both as grouping knew them
    # The ids of what the step has started, by their provisional ones.
    stories: dict[int, int] = field(default_factory=dict)
    events: dict[int, int] = field(default_factory=dict)


def save(outcomes: Sequence[PostOutcome], grouping: Grouping) -> None:
    """The posts of a story or an event go together, so that it is summed up once."""

    def event_and_story(outcome: PostOutcome) -> tuple[int, int]:
        story = outcome.story_post.story if outcome.story_post else 0
        return grouping.event_of.get(story, 0), story

    step = _Step(grouping.event_of)
    pieces = list(_pieces(sorted(outcomes, key=event_and_story)))
    ongoing: set[int] = set()
    for piece, following in zip_longest(pieces, pieces[1:]):
        with stories.writing():
            changed = ongoing | _save_piece(piece, step)
            # An event that has a row, and that the next piece adds to, is summed up then.
            ongoing = changed & {event_and_story(following[0])[0]} if following else set()
            ongoing = set(Event.objects.filter(pk__in=ongoing).values_list("pk", flat=True))
            if changed:
                events.refresh(changed - ongoing)
    save_regrouping(grouping, step.events)


def _pieces(outcomes: Sequence[PostOutcome]) -> Iterator[list[PostOutcome]]:
    piece: list[PostOutcome] = []
    cost = 0
    for outcome in outcomes:
        piece.append(outcome)
        cost += _NEWS_COST if outcome.story_post else 1
        if cost >= _PIECE:
            yield piece
            piece, cost = [], 0
    if piece:
        yield piece


def _save_piece(piece: Sequence[PostOutcome], step: _Step) -> set[int]:
    """Returns the events that gained posts."""
    stamps = backlog.stamps_of([outcome.key for outcome in piece])
    # The others were erased, answered or saved by another worker while we computed.
    piece = [outcome for outcome in piece if stamps.get(outcome.key) == outcome.stamp]
    unscored = {outcome.key: outcome.unscored_language for outcome in piece if outcome.unscored_language}
    backlog.clear([outcome.key for outcome in piece], unscored)
    doubts = [(outcome.key, outcome.doubt) for outcome in piece if outcome.doubt]
    copy_rows(DoubtfulPost, ("post", "probability"), doubts)

    if leaving := [outcome.key for outcome in piece if outcome.had_story and not outcome.story_post]:
        # A story that was edited meanwhile keeps its posts.
        held = Membership.objects.filter(pk__in=leaving, detected=True).values_list("pk", flat=True)
        stories.withdraw(set(leaving).difference(held))
    news = [outcome for outcome in piece if outcome.story_post]
    return _save_reports(news, step) if news else set()


def _save_reports(news: Sequence[PostOutcome], step: _Step) -> set[int]:
    story_of, fresh = _assign_stories(news, step.stories)
    proposed = _number_events(news, story_of, fresh, step)
    event_of = events.homes_for(fresh, proposed)
    if rescored := [outcome.key for outcome in news if outcome.had_story]:
        Report.objects.filter(pk__in=rescored).delete()

    members: defaultdict[int, list[Member]] = defaultdict(list)
    rows = []
    for outcome in news:
        story_post, story = outcome.story_post, story_of[outcome.key]
        assert story_post and outcome.member
        member = outcome.member._replace(wording=story_post.wording)
        members[story].append(member)
        stored = member._asdict() | {
            "posted_at": sql.db_time(member.posted_at),
            "figures": json.dumps(member.figures) if member.figures else None,
        }
        details = (
            story_post.places,
            story_post.tags,
            story_post.opening,
            story_post.contradicts,
            json.dumps(outcome.parts),
        )
        rows.append((story, *stored.values(), *details))

    stories.start(event_of, members)
    copy_rows(Report, _REPORT_FIELDS, rows)
    changed = set(event_of.values())
    if grown := members.keys() - fresh:
        _enrol_in_edited_stories(news, story_of, grown)
        changed |= stories.rewrite(grown, proposed)
    holds.admit(changed)
    return changed


def _number_events(
    news: Sequence[PostOutcome], story_of: dict[int, int], fresh: set[int], step: _Step
) -> dict[int, int]:
    """The event that grouping chose for each story. A new one takes the number of its first new story."""
    proposed = {}
    for outcome in news:
        assert outcome.story_post
        story, event = story_of[outcome.key], step.event_of.get(outcome.story_post.story, 0)
        if event < 0 and story in fresh:
            step.events.setdefault(event, story)
        if (event := step.events.get(event, event)) > 0:
            proposed[story] = event
    return proposed


def _enrol_in_edited_stories(news: Sequence[PostOutcome], story_of: dict[int, int], story_ids: set[int]) -> None:
    edited = set(EditedStory.objects.filter(pk__in=story_ids).values_list("pk", flat=True))
    memberships.save(
        Membership(
            post_id=outcome.key,
            story_id=story_of[outcome.key],
            fingerprint=memberships.fingerprint_of(*outcome.content),
            detected=outcome.detected,
        )
        for outcome in news
        if story_of[outcome.key] in edited
    )


def _assign_stories(news: Sequence[PostOutcome], started: dict[int, int]) -> tuple[dict[int, int], set[int]]:
    """The story of each post, and which of those are new. Where editors have a say, it goes before grouping's."""
    grouped = {outcome.key: outcome.story_post.story for outcome in news if outcome.story_post}
    # A rescored post stays in the story that it is in now, which an editor may just have changed.
    rescored = [outcome.key for outcome in news if outcome.had_story]
    fixed = dict(Report.objects.filter(pk__in=rescored).values_list("pk", "story")) if rescored else {}
    arriving = {outcome.key: outcome.content for outcome in news if outcome.key not in fixed}
    fixed |= memberships.stories_for(arriving, grouped)
    for key, story in fixed.items():
        if grouped[key] < 0:
            started.setdefault(grouped[key], story)  # the posts that were grouped with it come along

    unnumbered = list(dict.fromkeys(story for story in grouped.values() if story < 0 and story not in started))
    fresh = stories.new_ids(len(unnumbered))
    started |= zip(unnumbered, fresh, strict=True)
    wanted = {key: fixed.get(key) or started.get(story, story) for key, story in grouped.items()}
    current = stories.current_ids(set(wanted.values()).difference(fresh))
    return {key: current.get(story, story) for key, story in wanted.items()}, set(fresh)
