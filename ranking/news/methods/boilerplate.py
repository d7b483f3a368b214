"""Tells two reports of one happening from two that only share a form of words."""

from ranking.news.methods.common_terms import usual_shares
from ranking.news.methods.story_posts import StoryPost
from twitrank.text.happenings import kinds

_FAR_RARER = 30


def share_only_a_form(one: StoryPost, other: StoryPost) -> bool:
    """Whether they tell unrelated kinds of happening, name other regions, or each one's rare words are all its own."""
    if kinds().differ(one.terms, other.terms):
        return True
    here, there = ({place for place in _unpacked(post.places) if place < 0} for post in (one, other))
    if here and there and here.isdisjoint(there):
        return True
    mine, theirs = _unpacked(one.terms), _unpacked(other.terms)
    return _rarest(mine & theirs) > _FAR_RARER * max(_rarest(mine - theirs), _rarest(theirs - mine))


def _unpacked(numbers: bytes) -> set[int]:
    return set(memoryview(numbers).cast("i"))


def _rarest(terms: set[int]) -> float:
    """The usual share of the rarest, which is 0 for a word that is too rare to be listed."""
    return min(map(usual_shares().item, terms), default=1.0)
