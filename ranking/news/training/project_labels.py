"""What the projects that ask "news or not" give to training, and what they keep from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Q, QuerySet

from judging.desk.models import Answer
from judging.desk.news_labels import NewsLabel, final_labels, posts_for_testing
from judging.projects.models import Project
from ranking.news.methods.posts import Posts
from ranking.news.methods.set_aside import SetAside
from ranking.news.training.stored_posts import read, written_in
from twitrank.core.sql import chunks
from twitrank.posts.models import Post

_KEYS_A_QUERY = 5000
_RATING_OF = {1: 2, 2: 3, 3: 4}  # a label's three levels are the middle ones of the editors' five


def texts_of(keys: Iterable[int]) -> list[str]:
    posts = (Post.objects.filter(pk__in=some) for some in chunks(keys, _KEYS_A_QUERY))
    return [text for some in posts for text in some.values_list("text", flat=True)]


def set_aside_for_testing(also: Iterable[int] = ()) -> SetAside:
    """The posts that any project tests on, and those with these keys."""
    return SetAside(texts_of([*posts_for_testing(), *also]))


def without_copies(labels: Iterable[NewsLabel]) -> list[NewsLabel]:
    """Of copies, the last label stands."""
    return list({label.copy_key: label for label in labels}.values())


@dataclass(frozen=True)
class ProjectLabels:
    teaching: list[NewsLabel]
    set_aside: SetAside

    @classmethod
    def of_the_site(cls) -> "ProjectLabels":
        projects = Project.objects.filter(asks=Project.Asks.NEWS).order_by("pk")
        teaching = [label for project in projects for label in final_labels(project) if not label.test]
        return cls(teaching, set_aside_for_testing())

    @cached_property
    def set_aside_or_labelled(self) -> SetAside:
        """Like a marked post, a labelled one teaches by its label, and no longer by who wrote it."""
        return self.set_aside.with_also(texts_of(label.post for label in self.teaching))

    def marks(self, posts: QuerySet[Post], language: str) -> Posts:
        """Those of `posts` that have a label, with the value 1 for news."""
        return self._read(posts, language, {label.post: label.news for label in without_copies(self.teaching)})

    def ratings(self, posts: QuerySet[Post], language: str) -> Posts:
        rated = without_copies(label for label in self.teaching if label.importance)
        return self._read(posts, language, {label.post: _RATING_OF[label.importance or 0] for label in rated})

    def _read(self, posts: QuerySet[Post], language: str, values: Mapping[int, float]) -> Posts:
        parts = [
            read(posts.filter(pk__in=some), language, value=values, set_aside=self.set_aside)
            for some in chunks(values, _KEYS_A_QUERY)
        ]
        return Posts.join([Posts.from_rows(language, []), *parts])


def newest_first(*parts: Posts) -> Posts:
    posts = Posts.join(parts)
    return posts[np.argsort(-posts.times, kind="stable")]


def labelled_by(time: str, language: str) -> QuerySet[Post]:
    """The posts that had a project's label on this site at that time."""
    answers = Answer.objects.filter(
        Q(source=None, at__lte=time) | Q(source__created_at__lte=time),
        candidate__query__project__asks=Project.Asks.NEWS,
    )
    return written_in(language).filter(pk__in=answers.values("candidate__post"))
