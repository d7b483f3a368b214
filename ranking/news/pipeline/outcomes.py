"""What the model and the editors make of each waiting post."""

from datetime import datetime

from django.utils import timezone
from msgspec import Struct

from ranking.news.decisions.memberships import Content
from ranking.news.methods.figures import find_figures
from ranking.news.methods.headline import HeadlineParts, Parts, clarity, name_parts, split_headline
from ranking.news.methods.members import Member
from ranking.news.methods.model import Prediction
from ranking.news.methods.story_posts import StoryPost, describe
from ranking.news.models import Membership, NewsLabel, Report
from ranking.news.pipeline.stored_posts import StoredPost, read_posts
from ranking.news.scorer import Scorer
from twitrank.text.markup import reposted_handle

_DOUBT = 0.25  # how far from even odds a post is still worth an editor's look
_TYPICAL_IMPORTANCE, _TYPICAL_URGENCY = 0.5, 0.3


class PostOutcome(Struct):
    key: int
    stamp: int
    had_story: bool  # in a story, by an earlier model or from an earlier text
    unscored_language: str = ""
    doubt: float | None = None  # the probability, if it is doubtful
    # The rest is for a post that belongs on the page.
    story_post: StoryPost | None = None
    is_ungrouped: bool = False  # it has no story yet, or one from before there were events
    member: Member | None = None
    parts: Parts = Parts([], [], [])
    content: Content = Content("")
    detected: bool = False  # this model, or in an edited story an earlier one, called it news


def outcomes_of(stamps: dict[int, int], scorer: Scorer) -> list[PostOutcome]:
    """One outcome for each key, oldest first. A post that is in a story already keeps it."""
    keys = sorted(stamps)
    posts = read_posts(keys)
    predictions = scorer.score([post.as_record() for post in posts])
    span = {"pk__gte": keys[0], "pk__lte": keys[-1]}
    answers = dict(NewsLabel.objects.filter(**span).values_list("pk", "is_news"))
    reports = Report.objects.filter(**span).values_list("pk", "story", "wording", "contradicts", "places")
    grouping = {row[0]: row[1:] for row in reports}
    detected_before = set(Membership.objects.filter(**span, detected=True).values_list("pk", flat=True))

    outcomes = {key: PostOutcome(key, stamps[key], key in grouping) for key in keys}
    now = timezone.now()
    for post, prediction in zip(posts, predictions, strict=True):
        outcome = outcomes[post.pk]
        story, wording, contradicts, places = grouping.get(post.pk, (0, 0, None, None))
        if prediction is None:
            outcome.unscored_language = post.language
        elif abs(prediction.probability - 0.5) <= _DOUBT:
            outcome.doubt = prediction.probability
        outcome.detected = post.pk in detected_before or bool(prediction and prediction.is_news)
        if answers.get(post.pk, outcome.detected):
            outcome.content = Content(post.text, post.link, post.repost_of)
            story_post = outcome.story_post = describe(post.pk, post.created_at.timestamp() / 3600, post.text)
            story_post.story, story_post.wording, story_post.contradicts = story, wording, contradicts
            story_post.author, outcome.is_ungrouped = post.account_id or 0, places is None
            headline = split_headline(post.text)
            outcome.member = _member(post, headline, prediction, story_post, now, post.pk in answers)
            if prediction:
                outcome.parts = name_parts(headline, prediction.actors, prediction.behavior)
    return list(outcomes.values())


def _member(
    post: StoredPost,
    headline: HeadlineParts,
    prediction: Prediction | None,
    story_post: StoryPost,
    now: datetime,
    is_answered: bool,
) -> Member:
    reposted = reposted_handle(post.text)
    author = post.handle_key or post.author_id or ""
    is_repost = bool(reposted or post.repost_of)
    certainty = prediction.probability if prediction and not is_answered else 1
    return Member(
        post_id=post.pk,
        posted_at=min(post.created_at, now),  # a wrong clock must not hold a story at the top
        account_key=post.account_id,
        origin=reposted if is_repost else author,
        is_repost=is_repost,
        platform=post.platform,
        language=post.language,
        wording=story_post.wording,
        importance=certainty * (prediction.importance if prediction else _TYPICAL_IMPORTANCE),
        clarity=clarity(post.text, headline) + certainty,
        terms=story_post.terms,
        urgency=prediction.urgency if prediction else _TYPICAL_URGENCY,
        reason=prediction.reason if prediction else "",
        figures={toll.value: count for toll, count in find_figures(story_post.opening).items()} or None,
    )
