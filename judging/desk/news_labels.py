"""The final labels of projects that ask "news or not": what reports, training and exports read."""

from typing import NamedTuple

from judging.projects.models import Project
from judging.queries.models import Candidate, Query


class NewsLabel(NamedTuple):
    post: int  # its key
    news: bool
    importance: int | None  # 1 to 3. None for a post that is not news, or where it was not asked
    test: bool  # never to be trained on
    copy_key: int  # shared by copies of one text


def final_labels(project: Project) -> list[NewsLabel]:
    """One label for each labelled post, oldest post first. Where two samples have the post, the later one's stands.

    A post is for testing if any sample of any project sets it, or a copy of it, aside.
    """
    samples = Query.objects.filter(project=project, project__asks=Project.Asks.NEWS)
    labelled = Candidate.objects.filter(query__in=samples, erased=False).exclude(grade=None).order_by("post", "query")
    set_aside = set(posts_for_testing().values())
    labels = {}
    for post, grade, copy_key, rated in labelled.values_list("post", "grade", "copy_key", "query__rates_importance"):
        labels[post] = NewsLabel(post, bool(grade), grade if grade and rated else None, copy_key in set_aside, copy_key)
    return list(labels.values())


def posts_for_testing() -> dict[int, int]:
    """The copy key of every post that is set aside, labelled yet or not, by the post's key.

    A deleted sample counts until it is purged, since it may be restored.
    """
    samples = Query.everything.filter(test_percent__gt=0).in_bulk()
    rows = Candidate.objects.filter(query__in=samples).values_list("query", "post", "copy_key")
    return {post: copy_key for sample, post, copy_key in rows if samples[sample].is_for_testing(copy_key)}
