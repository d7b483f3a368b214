"""Writes a step's outcomes in transactions short enough that a grade never waits long behind one."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ranking.news import stories
from ranking.news.methods.prominence import Member
from ranking.news.models import DoubtfulPost, Report, Story
from ranking.news.pipeline import backlog
from ranking.news.pipeline.outcomes import Outcome
from twitrank import sql

_PIECE = 1000  # in posts that are not news
_NEWS_COST = 12  # a news post takes about as long to write as this many others
_REPORT_FIELDS = ("story", "post", *Member._fields[1:], "opening", "contradicts", "parts")


def save(outcomes: Sequence[Outcome], merged: dict[int, int]) -> None:
    started: dict[int, int] = {}  # the ids of the stories that this step starts, by their provisional ones
    for piece in _pieces(outcomes):
        with stories.writing():
            _save_piece(piece, started)
    for gone, kept in merged.items():
        if gone > 0:
            with stories.writing():
                if Story.objects.filter(pk__in=[gone, kept], settled=False).count() == 2:
                    stories.absorb(kept, gone)


def _pieces(outcomes: Sequence[Outcome]) -> Iterator[list[Outcome]]:
    """A story's posts go together, so that it is summed up once."""
    piece: list[Outcome] = []
    cost = 0
    for outcome in sorted(outcomes, key=lambda outcome: outcome.item.story if outcome.item else 0):
        piece.append(outcome)
        cost += _NEWS_COST if outcome.item else 1
        if cost >= _PIECE:
            yield piece
            piece, cost = [], 0
    if piece:
        yield piece


def _save_piece(piece: Sequence[Outcome], started: dict[int, int]) -> None:
    stamps = backlog.stamps_of([outcome.key for outcome in piece])
    # The others were erased, marked or saved by another worker while we computed.
    piece = [outcome for outcome in piece if stamps.get(outcome.key) == outcome.stamp]
    backlog.clear(
        [outcome.key for outcome in piece], {o.key: o.unscored_language for o in piece if o.unscored_language}
    )
    sql.insert_rows(DoubtfulPost, ("post", "probability"), [(o.key, o.doubt) for o in piece if o.doubt])

    if leaving := [outcome.key for outcome in piece if outcome.was_placed and not outcome.item]:
        # A story that an editor settled meanwhile keeps its posts.
        stories.withdraw(list(Report.objects.filter(pk__in=leaving, story__settled=False).values_list("pk", flat=True)))
    if news := [outcome for outcome in piece if outcome.item]:
        _save_reports(news, started)


def _save_reports(news: Sequence[Outcome], started: dict[int, int]) -> None:
    # A rescored post stays in the story that it is in now, which an editor may just have changed.
    rescored = Report.objects.filter(pk__in=[outcome.key for outcome in news if outcome.was_placed])
    placed = dict(rescored.values_list("pk", "story"))
    rescored.delete()

    members: defaultdict[int, list[Member]] = defaultdict(list)
    rows = []
    for outcome in news:
        item = outcome.item
        assert item and outcome.member
        member = outcome.member._replace(wording=item.wording)
        story = placed.get(outcome.key) or started.get(item.story, item.story)
        members[story].append(member)
        details = item.opening, item.contradicts, json.dumps(outcome.parts)
        rows.append((story, member.post_id, sql.stamp(member.posted_at), *member[2:], *details))

    existing = stories.current_ids([story for story in members if story > 0])
    new = {story: Story(**stories.totals(found)) for story, found in members.items() if story not in existing}
    Story.objects.bulk_create(new.values())
    started |= {story: created.pk for story, created in new.items()}
    sql.insert_rows(Report, _REPORT_FIELDS, [(existing.get(story) or started[story], *row) for story, *row in rows])
    stories.refresh(set(existing.values()))
