"""Which edited story a post belongs to, so that the post or a copy of it finds that story again.

The look-ups that scoring makes are plain SQL, since it makes them for every few dozen posts.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from ranking.news import stories
from ranking.news.models import Action, Decision, EditedStory, Membership, NewsState, Story
from ranking.news.models.decisions import EDITS
from ranking.news.pipeline import backlog
from twitrank.core import sql
from twitrank.posts.keys import time_of
from twitrank.posts.models import Post
from twitrank.text.copies import fingerprint
from twitrank.text.markup import plain_text

_SAME_NEWS_WITHIN = timedelta(days=14)  # as in grouping: later than this, the same words report something else
_FEWEST_BYTES = 30
_ROWS_AT_ONCE = 2000


class Content(NamedTuple):
    """What a post's fingerprint is made from."""

    text: str
    link: str = ""
    repost_of: str = ""


def fingerprint_of(text: str, link: str = "", repost_of: str = "") -> int | None:
    """Links are wrapped anew for every post, so what a post points to counts only where its words say too little."""
    words = plain_text(text)
    if len(words.encode()) >= _FEWEST_BYTES:
        return fingerprint(words)
    return fingerprint(text, link + repost_of) if text.strip() else None


def enrol(story_ids: Collection[int]) -> None:
    """Before the first decision on stories or on their event. From then on the pipeline adds the posts that join."""
    new = set(story_ids).difference(EditedStory.objects.filter(pk__in=story_ids).values_list("pk", flat=True))
    EditedStory.objects.bulk_create(EditedStory(pk=story_id) for story_id in new)
    posts = Post.objects.filter(report__story__in=new)
    rows = posts.values_list("pk", "report__story", "news_label__is_news", "text", "link", "repost_of")
    save(
        Membership(post_id=key, story_id=story_id, fingerprint=fingerprint_of(*content), detected=is_news is None)
        for key, story_id, is_news, *content in rows
    )
    backlog.rescore(posts.filter(news_label__is_news=True))  # to learn whether the model would have them too


def release(story_ids: Collection[int]) -> None:
    """Leave stories to the model, once every decision on them is undone, unless an edited event holds them."""
    free = EditedStory.objects.filter(pk__in=story_ids, event=None)
    backlog.rescore(Post.objects.filter(membership__story__in=free))
    free.delete()


def drop_if_undecided(key: int) -> None:
    """When a post's answer is undone: if only that had put it in its story, it takes nothing of the story with it."""
    decided_on = Decision.objects.not_undone().filter(subjects__post=key, action__in=EDITS)
    membership = Membership.objects.filter(pk=key, detected=False)
    if membership.exists() and not decided_on.exists():
        membership.delete()
        stories.withdraw([key])
        NewsState.revise()  # its verdict goes, even if it had no report


def save(memberships: Iterable[Membership]) -> None:
    Membership.objects.bulk_create(
        memberships,
        batch_size=_ROWS_AT_ONCE,
        update_conflicts=True,
        unique_fields=["post"],
        update_fields=["story", "fingerprint", "detected"],
    )


def fill_fingerprints(keys: Collection[int]) -> None:
    """Before posts leave their story. An upgraded site's memberships have none until their posts are rescored."""
    lacking = Membership.objects.filter(pk__in=keys, fingerprint=None)
    for key, *content in lacking.values_list("pk", "post__text", "post__link", "post__repost_of"):
        lacking.filter(pk=key).update(fingerprint=fingerprint_of(*content))


def stories_of_copies(fingerprints: Collection[tuple[int, int | None]]) -> dict[tuple[int, int | None], list[int]]:
    """For each post's key and fingerprint, the edited stories that have had such a post at about that time."""
    spans = defaultdict(list)
    wanted = list({each for _, each in fingerprints})
    known = sql.select(
        "SELECT fingerprint, story_id, MIN(post_id), MAX(post_id) FROM news_membership "
        f"WHERE fingerprint IN ({sql.placeholders(wanted) or 'NULL'}) GROUP BY fingerprint, story_id",
        wanted,
    )
    for each, story, first, last in known:
        spans[each].append((story, time_of(first) - _SAME_NEWS_WITHIN, time_of(last) + _SAME_NEWS_WITHIN))
    return {
        (key, each): sorted(story for story, start, end in spans[each] if start <= time_of(key) <= end)
        for key, each in fingerprints
        if each in spans
    }


def stories_for(contents: Mapping[int, Content], grouped: Mapping[int, int]) -> dict[int, int]:
    """Where arriving posts must go, by key: to the story that they were taken out of, or to that of their copies.

    `grouped` has the stories that grouping chose, which are negative if it started them.
    """
    if not contents or not _anything_decided():
        return {}
    fingerprints = [(key, fingerprint_of(*content)) for key, content in contents.items()]
    by_copy = {
        key: grouped[key] if grouped[key] in options else options[0]
        for (key, _), options in stories_of_copies(fingerprints).items()
        if options
    }
    keys = list(contents)
    own = sql.select(f"SELECT post_id, story_id FROM news_membership WHERE post_id IN ({sql.placeholders(keys)})", keys)
    return _stories_left(keys, grouped) | by_copy | dict(own)


def _anything_decided() -> bool:
    return bool(sql.select(f"SELECT 1 FROM {Decision._meta.db_table} LIMIT 1"))


def _stories_left(keys: Sequence[int], grouped: Mapping[int, int]) -> dict[int, int]:
    """The stories, edited or not, that posts were in when they were called not news."""
    rejections = sql.select(
        "SELECT post_id, target FROM news_decisionpost JOIN news_decision ON news_decision.id = decision_id "
        f"WHERE action = %s AND target IS NOT NULL AND post_id IN ({sql.placeholders(keys)}) ORDER BY decision_id",
        [Action.NOT_NEWS.value, *keys],
    )
    if not (left := dict(rejections)):
        return {}
    living = set(Story.objects.filter(pk__in=left.values()).values_list("pk", flat=True))
    # A story that has gone is not brought back to stand beside another on the same news.
    return {key: story for key, story in left.items() if story in living or grouped[key] < 0}
