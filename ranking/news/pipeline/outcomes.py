"""What the model and the editors make of each waiting post."""

from datetime import datetime

from django.utils import timezone
from msgspec import Struct

from ranking.news.methods.headline import Headline, Parts, clarity, name_parts, split_headline
from ranking.news.methods.prominence import Member
from ranking.news.methods.stories import StoryPost, describe
from ranking.news.models import NewsMark, Report
from ranking.news.scorer import Prediction, Scorer
from twitrank.posts.models import Post
from twitrank.text.markup import reposted_handle

_DOUBT = 0.25  # how far from even odds a post is still worth an editor's look
_TYPICAL_IMPORTANCE = 0.5


class Outcome(Struct):
    key: int
    stamp: int
    was_placed: bool  # in a story, by an earlier model or from an earlier text
    unscored_language: str = ""
    doubt: float | None = None  # the probability, if it is doubtful
    # The rest is for a post that belongs on the page.
    item: StoryPost | None = None
    member: Member | None = None
    parts: Parts = Parts([], [], [])


def judge(stamps: dict[int, int], scorer: Scorer | None) -> list[Outcome]:
    """One outcome for each key, oldest first. A post that is in a story already keeps it."""
    keys = sorted(stamps)
    posts = list(Post.objects.filter(pk__in=keys, deleted=False).select_related("account").defer("tokens"))
    verdicts = scorer.score([post.as_record() for post in posts]) if scorer else [None] * len(posts)
    span = {"pk__gte": keys[0], "pk__lte": keys[-1]}
    marks = dict(NewsMark.objects.filter(**span).values_list("pk", "is_news"))
    reports = Report.objects.filter(**span).values_list("pk", "story", "wording", "contradicts", "story__settled")
    places = {row[0]: row[1:] for row in reports}

    outcomes = {key: Outcome(key, stamps[key], key in places) for key in keys}
    now = timezone.now()
    for post, verdict in zip(posts, verdicts, strict=True):
        outcome = outcomes[post.pk]
        story, wording, contradicts, settled = places.get(post.pk, (0, 0, None, False))
        if verdict is None:
            outcome.unscored_language = post.language if scorer else ""
        elif abs(verdict.probability - 0.5) <= _DOUBT and post.pk not in marks:
            outcome.doubt = verdict.probability
        if marks.get(post.pk, settled or (verdict is not None and verdict.is_news)):
            item = outcome.item = describe(post.pk, post.created_at.timestamp() / 3600, post.text)
            item.story, item.wording, item.contradicts = story, wording, contradicts
            headline = split_headline(post.text)
            outcome.member = _member(post, headline, verdict, item, now, post.pk in marks)
            if verdict:
                outcome.parts = name_parts(headline, verdict.actors, verdict.behavior, verdict.venues)
    return list(outcomes.values())


def _member(
    post: Post, headline: Headline, verdict: Prediction | None, item: StoryPost, now: datetime, is_marked: bool
) -> Member:
    reposted = reposted_handle(post.text)
    author = (post.account.handle_key or post.account.source_id) if post.account else ""
    is_repost = bool(reposted or post.repost_of)
    certainty = verdict.probability if verdict and not is_marked else 1
    return Member(
        post_id=post.pk,
        posted_at=min(post.created_at, now),  # a wrong clock must not hold a story at the top
        account_key=post.account_id,
        origin=reposted if is_repost else author,
        is_repost=is_repost,
        platform=post.platform,
        language=post.language,
        wording=item.wording,
        importance=certainty * (verdict.importance if verdict else _TYPICAL_IMPORTANCE),
        clarity=clarity(post.text, headline) + certainty,
        terms=item.terms,
    )
