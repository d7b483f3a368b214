"""The tabs of an event's page: its pictures, and its first-hand posts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from ranking.news.decisions.fact_checks import FactCheckVerdict, verdicts_of
from ranking.news.models import Report
from twitrank.platforms.pictures import unpack
from twitrank.posts.loading import posts_by_key
from twitrank.posts.models import Post
from twitrank.posts.pictures.display import ShownPicture, are_shown, shown_pictures

_REPORTS_READ = 2000  # the newest with pictures


class FoundPicture(NamedTuple):
    key: int  # of the first post that has it
    position: int
    posts: int
    sensitive: bool


class CreditedPicture(NamedTuple):
    picture: ShownPicture
    post: Post
    other_posts: int
    verdict: FactCheckVerdict | None


class FirstHandPost(NamedTuple):
    post: Post
    verdict: FactCheckVerdict | None


def find_pictures(reports: QuerySet[Report], witnesses: Iterable[int]) -> list[FoundPicture]:
    """Newest first, each once. One that any post calls sensitive stays covered."""
    if not are_shown():
        return []
    reported = reports.exclude(post__pictures="").order_by("-pk").values_list("pk", "post__pictures")
    seen = Post.objects.filter(pk__in=witnesses).exclude(pictures="").values_list("pk", "pictures")
    first: dict[str, tuple[int, int]] = {}
    counts, sensitive = Counter[str](), set[str]()
    for key, packed in sorted({*reported[:_REPORTS_READ], *seen}):
        for position, picture in enumerate(unpack(packed)):
            first.setdefault(picture.url, (key, position))
            counts[picture.url] += 1
            if picture.sensitive:
                sensitive.add(picture.url)
    found = [FoundPicture(key, position, counts[url], url in sensitive) for url, (key, position) in first.items()]
    return sorted(found, key=lambda each: (-each.key, each.position))


def credited_pictures(found: Sequence[FoundPicture]) -> list[CreditedPicture]:
    posts = posts_by_key({each.key for each in found})
    verdicts = verdicts_of(posts)
    shown = {key: shown_pictures(post.pictures, key) for key, post in posts.items()}
    return [
        CreditedPicture(shown[key][position]._replace(sensitive=sensitive), posts[key], count - 1, verdicts.get(key))
        for key, position, count, sensitive in found
        if position < len(shown.get(key, ()))
    ]


def first_hand_posts(keys: Sequence[int]) -> list[FirstHandPost]:
    posts = posts_by_key(keys)
    verdicts = verdicts_of(posts)
    return [FirstHandPost(posts[key], verdicts.get(key)) for key in keys if key in posts and not posts[key].deleted]
