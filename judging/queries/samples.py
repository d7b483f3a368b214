"""Seeded random samples of the stored posts, for projects that label news. No model has a say in them."""

import hashlib
import heapq
from typing import Any

from django.db import transaction

from judging.projects.models import Project
from judging.queries import tasks
from judging.queries.candidates import add_candidates
from judging.queries.models import Candidate, Query
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.jobs.models import Job
from twitrank.jobs.queue import enqueue
from twitrank.people.models import User
from twitrank.posts.keys import key_range
from twitrank.posts.models import Post

SOURCE = "random sample"
_POSTS_A_READ = 20_000


@transaction.atomic
def start_sample(project: Project, admin: User, **fields: Any) -> Job:
    """`fields` are a query's: `event_time` and `query_time` bound the posts' times, `candidate_limit` is the size."""
    project.refuse_if_archived()
    sample = Query.objects.create(project=project, fixed=True, created_by=admin, **project.default_rules | fields)
    return enqueue(
        tasks.draw_sample,
        title=gettext("Draw the sample “{sample}”", sample=sample),
        user=admin,
        arguments={"sample_id": sample.pk},
    )


def draw_sample(progress: Progress, sample_id: int) -> str:
    """Each post's lot follows from the seed and its id alone, so any site with these posts draws the same ones.

    Reposts are left out, and so is what the project's other samples have.
    """
    sample = Query.objects.filter(pk=sample_id).first()
    if sample is None:
        return gettext("The sample has been deleted.")
    others = Candidate.objects.filter(query__in=sample.project.queries.exclude(pk=sample_id))
    taken = set(others.values_list("post", flat=True))
    posts = Post.objects.filter(deleted=False, repost_of="").exclude(text="")
    if sample.language:
        posts = posts.filter(language=sample.language)
    if sample.event_time or sample.query_time:
        posts = posts.filter(dated=True)

    lowest, highest = key_range(sample.event_time, sample.query_time)
    drawn, seen = list[tuple[bytes, int]](), 0
    in_order = posts.order_by("pk").values_list("pk", "platform", "source_id")
    while rows := list(in_order.filter(pk__range=(lowest, highest))[:_POSTS_A_READ]):
        lots = [(_lot(sample.seed, platform, post_id), key) for key, platform, post_id in rows if key not in taken]
        drawn = heapq.nsmallest(sample.candidate_limit, drawn + lots)
        lowest, seen = rows[-1][0] + 1, seen + len(lots)
        progress.report(seen, None, gettext("Reading the posts"))
    add_candidates(sample, [key for _, key in drawn], SOURCE)
    return gettext("Drew {count:,} of {seen:,} posts.", count=len(drawn), seen=seen)


def _lot(seed: int, platform: str, post_id: str) -> bytes:
    return hashlib.blake2b(f"{seed} {platform} {post_id}".encode(), digest_size=8).digest()
