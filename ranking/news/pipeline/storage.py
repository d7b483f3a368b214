"""Writes a step's outcomes in transactions short enough that a grade never waits long behind one."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ranking.news import stories
from ranking.news.decisions import memberships
from ranking.news.methods.prominence import Member
from ranking.news.models import DoubtfulPost, EditedStory, Membership, NewsState, Report, Story
from ranking.news.pipeline import backlog
from ranking.news.pipeline.outcomes import PostOutcome
from twitrank.core import sql

_PIECE = 1000  # in posts that are not news
_NEWS_COST = 12  # a news post takes about as long to write as this many others
_REPORT_FIELDS = ("story", *(name.removesuffix("_id") for name in Member._fields), "opening", "contradicts", "parts")


def save(outcomes: Sequence[PostOutcome], merged: dict[int, int]) -> None:
    started: dict[int, int] = {}  # the ids of the stories that this step starts, by their provisional ones
    for piece in _pieces(outcomes):
        with stories.writing():
            _save_piece(piece, started)
    for gone, kept in merged.items():
        if gone > 0:
            with stories.writing():
                pair = [gone, kept]
                if Story.objects.filter(pk__in=pair).count() == 2 and not EditedStory.objects.filter(pk__in=pair):
                    stories.absorb(kept, gone)


def _pieces(outcomes: Sequence[PostOutcome]) -> Iterator[list[PostOutcome]]:
    """A story's posts go together, so that it is summed up once."""
    piece: list[PostOutcome] = []
    cost = 0
    for outcome in sorted(outcomes, key=lambda outcome: outcome.story_post.story if outcome.story_post else 0):
        piece.append(outcome)
        cost += _NEWS_COST if outcome.story_post else 1
        if cost >= _PIECE:
            yield piece
            piece, cost = [], 0
    if piece:
        yield piece


def _save_piece(piece: Sequence[PostOutcome], started: dict[int, int]) -> None:
    stamps = backlog.stamps_of([outcome.key for outcome in piece])
    # The others were erased, answered or saved by another worker while we computed.
    piece = [outcome for outcome in piece if stamps.get(outcome.key) == outcome.stamp]
    unscored = {outcome.key: outcome.unscored_language for outcome in piece if outcome.unscored_language}
    backlog.clear([outcome.key for outcome in piece], unscored)
    doubts = [(outcome.key, outcome.doubt) for outcome in piece if outcome.doubt]
    sql.insert_rows(DoubtfulPost, ("post", "probability"), doubts)

    if leaving := [outcome.key for outcome in piece if outcome.had_story and not outcome.story_post]:
        # A story that was edited meanwhile keeps its posts.
        held = Membership.objects.filter(pk__in=leaving, detected=True).values_list("pk", flat=True)
        stories.withdraw(set(leaving).difference(held))
    if news := [outcome for outcome in piece if outcome.story_post]:
        _save_reports(news, started)


def _save_reports(news: Sequence[PostOutcome], started: dict[int, int]) -> None:
    story_of, fresh = _assign_stories(news, started)
    if rescored := [outcome.key for outcome in news if outcome.had_story]:
        Report.objects.filter(pk__in=rescored).delete()

    members: defaultdict[int, list[Member]] = defaultdict(list)
    rows = []
    for outcome in news:
        story_post, story = outcome.story_post, story_of[outcome.key]
        assert story_post and outcome.member
        member = outcome.member._replace(wording=story_post.wording)
        members[story].append(member)
        details = story_post.opening, story_post.contradicts, json.dumps(outcome.parts)
        rows.append((story, *member._replace(posted_at=sql.db_time(member.posted_at)), *details))

    Story.objects.bulk_create(Story(pk=story, **stories.totals(members[story])) for story in fresh)
    sql.insert_rows(Report, _REPORT_FIELDS, rows)
    if grown := members.keys() - fresh:
        _enrol_in_edited_stories(news, story_of, grown)
        stories.refresh(grown)
    else:
        NewsState.revise()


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
