"""An account's record in the news: how often it was first, and what editors made of its stories.

It is counted over the account's latest posts, so that the page of a wire service takes no longer than anyone's.
"""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from ranking.news.decisions import marks
from ranking.news.display.cards import StoryCard, load_cards
from ranking.news.models import Decision, FactCheck, Report, Story
from twitrank.posts.models import Account, Post

POSTS_COUNTED = 2000
_MARKED_LISTED = 10


@dataclass
class AccountRecord:
    is_partial: bool  # it has more posts than were counted
    stories: int
    first: int  # of those
    followed: int  # of those in which it was first: another independent account reported them too
    events_broken: int  # it had the first report, and other accounts followed
    marks: dict[str, int]  # stories, by fact check
    marked: list[tuple[StoryCard, Decision | None]]  # the latest


def posts_of(account: Account) -> QuerySet[Post]:
    """Newest first."""
    return Post.objects.filter(account=account).order_by("-pk")


def record_of(account: Account) -> AccountRecord:
    """A hidden story counts only for its mark, which its posts show in search too."""
    keys = posts_of(account).values_list("pk", flat=True)
    stories = Story.objects.filter(pk__in=Report.objects.filter(pk__in=keys[:POSTS_COUNTED]).values("story"))
    shown = Q(hidden=False)
    first = shown & Q(sources__0=account.pk)
    counts = stories.aggregate(
        stories=Count("pk", filter=shown),
        first=Count("pk", filter=first),
        followed=Count("pk", filter=first & Q(accounts__gt=1)),
        events_broken=Count(
            "event", filter=first & Q(first_at=F("event__first_at"), event__accounts__gt=1), distinct=True
        ),
        **{mark: Count("pk", filter=Q(fact_check=mark)) for mark in FactCheck.values},
    )
    by_mark = {mark: counts.pop(mark) for mark in FactCheck.values}
    marked = _latest_marked(stories) if any(by_mark.values()) else []
    return AccountRecord(is_partial=keys[POSTS_COUNTED:].exists(), marks=by_mark, marked=marked, **counts)


def _latest_marked(stories: QuerySet[Story]) -> list[tuple[StoryCard, Decision | None]]:
    latest = stories.filter(hidden=False).exclude(fact_check="").order_by("-first_at")
    cards = load_cards(latest.values_list("pk", flat=True)[:_MARKED_LISTED])
    decisions = marks.of_stories(card.story for card in cards)
    return [(card, decisions.get(card.story.pk)) for card in cards]
