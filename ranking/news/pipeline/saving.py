"""Writes a step's outcomes in transactions short enough that a grade never waits long behind one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ranking.news import stories
from ranking.news.methods.prominence import Member
from ranking.news.models import DoubtfulPost, PendingPost, Report, Story, UnscoredPost
from ranking.news.pipeline import backlog
from ranking.news.pipeline.outcomes import Outcome

_PIECE = 1000  # in posts that are not news
_NEWS_COST = 12  # a news post takes about as long to write as this many others
_RESCORED_FIELDS = [*Member._fields[1:], "opening", "parts"]  # never the story, which an editor may just have changed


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
    """Newest first, and a story's posts together, so that it is summed up once."""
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
    stamps = dict(PendingPost.objects.filter(pk__in=[outcome.key for outcome in piece]).values_list("pk", "stamp"))
    # The others were erased, marked or saved by another worker while we computed.
    piece = [outcome for outcome in piece if stamps.get(outcome.key) == outcome.stamp]
    unscored = [UnscoredPost(post_id=o.key, language=o.unscored_language) for o in piece if o.unscored_language]
    backlog.clear([outcome.key for outcome in piece], unscored)
    DoubtfulPost.objects.bulk_create(DoubtfulPost(post_id=o.key, probability=o.doubt) for o in piece if o.doubt)

    leaving = Report.objects.filter(pk__in=[outcome.key for outcome in piece if not outcome.item])
    # A story that an editor settled meanwhile keeps its posts.
    stories.withdraw(list(leaving.filter(story__settled=False).values_list("pk", flat=True)))
    if news := [outcome for outcome in piece if outcome.item]:
        _save_reports(news, started)


def _save_reports(news: Sequence[Outcome], started: dict[int, int]) -> None:
    by_story: defaultdict[int, list[tuple[Member, Report]]] = defaultdict(list)
    placed = dict(Report.objects.filter(pk__in=[outcome.key for outcome in news]).values_list("pk", "story"))
    for outcome in news:
        item = outcome.item
        assert item and outcome.member
        member = outcome.member._replace(wording=item.wording)
        report = Report(**member._asdict(), opening=item.opening, contradicts=item.contradicts, parts=outcome.parts)
        by_story[placed.get(outcome.key) or started.get(item.story, item.story)].append((member, report))

    existing = stories.current_ids([story for story in by_story if story > 0])
    new = {
        story: Story(**stories.totals([member for member, _ in found]))
        for story, found in by_story.items()
        if story not in existing
    }
    Story.objects.bulk_create(new.values())
    started |= {story: created.pk for story, created in new.items()}
    for story, found in by_story.items():
        for _, report in found:
            report.story_id = existing.get(story) or started[story]
    Report.objects.bulk_create(
        [report for found in by_story.values() for _, report in found],
        update_conflicts=True,
        unique_fields=["post"],
        update_fields=_RESCORED_FIELDS,
    )
    stories.refresh(set(existing.values()))
