"""Results as they are listed: a post, with its copies and the posts that say the same."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judging.queries.candidates import copy_keys_among
from ranking.relevance.methods.records import CandidatePost
from twitrank.text.markup import opens_as_repost

SIMILAR_SHOWN = 3


class Group(NamedTuple):
    key: int  # of the post that is shown
    copies: list[int]
    similar: list[int]
    best: int  # the index among the matches of the post by which it is ranked

    def listed(self, copies: int) -> list[int]:
        """The keys that a page shows."""
        return [self.key, *self.copies[:copies], *self.similar[:SIMILAR_SHOWN]]


def by_copies(posts: Sequence[CandidatePost], order: Sequence[int]) -> list[Group]:
    """A group stands where the first of its copies does."""
    copy_keys = _copy_keys(posts[index] for index in order)
    folds: dict[int, list[int]] = {}
    for index in order:
        folds.setdefault(copy_keys[posts[index].pk], []).append(index)
    return [_group(posts, fold, copy_keys) for fold in folds.values()]


def by_sameness(posts: Sequence[CandidatePost], folds: Sequence[list[int]]) -> list[Group]:
    copy_keys = _copy_keys(posts[index] for fold in folds if len(fold) > 1 for index in fold)
    return [_group(posts, fold, copy_keys) for fold in folds]


def _copy_keys(posts: Iterable[CandidatePost]) -> dict[int, int]:
    return copy_keys_among([(post.pk, post.platform, post.text, post.link, post.repost_of) for post in posts])


def _group(posts: Sequence[CandidatePost], fold: list[int], copy_keys: dict[int, int]) -> Group:
    """The first of the fold is shown, unless it is a repost and one of its copies is not."""
    members = [posts[index] for index in fold]
    own = copy_keys.get(members[0].pk)
    copies = sorted((post for post in members if copy_keys.get(post.pk) == own), key=_is_repost)
    similar = [post.pk for post in members if copy_keys.get(post.pk) != own]
    return Group(copies[0].pk, [post.pk for post in copies[1:]], similar, fold[0])


def _is_repost(post: CandidatePost) -> bool:
    return bool(post.repost_of) or opens_as_repost(post.text)
