"""The job that gives every stored post a vector while a boosted ranker is live."""

from django.utils import timezone

from ranking.relevance.live import live_model
from ranking.relevance.vectors import compute_vectors
from twitrank.core.progress import Progress
from twitrank.jobs.queue import RunAgain
from twitrank.posts.models import Post

_POSTS_A_TURN = 30_000


def compute_missing(progress: Progress) -> str:
    """In turns, so that imports and training do not wait behind a large archive."""
    encoder = live_model().encoder
    if not encoder:
        return "The live ranker needs no vectors."
    if compute_vectors(Post.objects.all(), encoder, progress, _POSTS_A_TURN) == _POSTS_A_TURN:
        raise RunAgain(timezone.now(), "More posts are waiting for their vectors.")
    return "Every English post has its vector."
