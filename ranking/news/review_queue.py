"""The posts that an editor is asked about."""

from collections.abc import Sequence
from typing import NamedTuple

from ranking.news.models import DoubtfulPost, NewsLabel, Report
from twitrank.posts import index
from twitrank.posts.keys import time_of
from twitrank.posts.models import Post
from twitrank.text.tokens import query_terms

_SIZE = 25
_MATCHES_READ = 20 * _SIZE  # the index pages by the second, so earlier pages' posts may come again


class Question(NamedTuple):
    post: Post
    probability: float | None
    on_the_page: bool
    answer: bool | None


class Queue(NamedTuple):
    questions: list[Question]
    before: int | None  # where the next page starts, if there is one


def waiting(before: int | None = None) -> Queue:
    """Newest first, since an answer matters most while the news is fresh."""
    unanswered = DoubtfulPost.objects.filter(post__news_label=None)
    posts = unanswered.filter(pk__lt=before) if before else unanswered
    return _queue(list(posts.order_by("-pk").values_list("pk", flat=True)[: _SIZE + 1]))


def matching(words: str, before: int | None = None) -> Queue:
    """Any posts with these words, so that an editor can correct the detector where it was sure and wrong."""
    terms = query_terms(words)
    scope = index.Scope(until=time_of(before) if before else None)
    keys = index.find(all_of=terms, scope=scope, limit=_MATCHES_READ) if terms else []
    return _queue([key for key in keys if not before or key < before][: _SIZE + 1])


def _queue(keys: Sequence[int]) -> Queue:
    shown = keys[:_SIZE]
    probabilities = dict(DoubtfulPost.objects.filter(pk__in=shown).values_list("pk", "probability"))
    answers = dict(NewsLabel.objects.filter(pk__in=shown).values_list("pk", "is_news"))
    reported = set(Report.objects.filter(pk__in=shown).values_list("pk", flat=True))
    posts = Post.objects.filter(pk__in=shown, deleted=False).select_related("account").order_by("-pk")
    questions = [Question(p, probabilities.get(p.pk), p.pk in reported, answers.get(p.pk)) for p in posts]
    return Queue(questions, shown[-1] if len(keys) > _SIZE else None)
