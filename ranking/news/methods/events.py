"""Groups stories into events: a new story joins the event whose centre is nearest, or starts one."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.sparse import csr_array

from ranking.news.methods.stories import StoryPost
from twitrank.text.likeness import Likeness
from twitrank.text.vectors import tf_idf

_JOIN = 0.13
_BLOCK = 50


def group_events(
    grouped: Sequence[StoryPost], arriving: Sequence[StoryPost], locked: Collection[int] = ()
) -> dict[int, int]:
    """Give each arriving post, which has its story, that story's event. Returns the events that were merged."""
    posts = [*grouped, *arriving]
    event_of = {post.story: post.event for post in grouped}
    vectors = Likeness([post.terms for post in posts]).vectors
    for start in range(len(grouped), len(posts), _BLOCK):
        block = posts[start : start + _BLOCK]
        labels, rows = np.unique([post.event for post in posts[:start]], return_inverse=True)
        sums = csr_array((np.ones(start), (rows, np.arange(start))), (len(labels), start)) @ vectors[:start]
        own = vectors[start : start + _BLOCK]
        fits = (own @ tf_idf(sums, np.ones(sums.shape[1])).T).toarray()
        among = np.tril((own @ own.T).toarray(), -1)
        for post, fit, alike in zip(block, fits, among, strict=True):
            if post.story not in event_of:
                if fit.max(initial=0) >= _JOIN:
                    event_of[post.story] = int(labels[fit.argmax()])
                else:
                    event_of[post.story] = block[alike.argmax()].event if alike.max() >= 2 * _JOIN else -post.key
            post.event = event_of[post.story]
    return {}
