"""The fact checks that posts carry in search: confirmed, disputed or false.

A post keeps its story's verdict, which may be its event's, while the story is hidden, and after the post is called not
news. Its copies and plain reposts have it too. A post that quotes it gets a warning, but no confirmation, since its own
words were not checked.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ranking.news.decisions.memberships import fingerprint_of, stories_of_copies
from ranking.news.models import EditedStory, Membership, Story
from ranking.news.models.edited import WARNINGS
from twitrank.core import sql
from twitrank.core.caching import Cache
from twitrank.platforms.registry import linked_posts
from twitrank.text.copies import repeats
from twitrank.text.markup import QUOTE_MARKER

_QUOTATIONS_READ = 5
_ANY_FACT_CHECK = (  # plain SQL, since every search asks
    "SELECT 1 FROM news_editedstory WHERE fact_check <> '' "
    "UNION ALL SELECT 1 FROM news_editedevent WHERE fact_check <> '' LIMIT 1"
)

Identity = tuple[str, str]  # a post's platform, and its id there


class FactCheckVerdict(NamedTuple):
    fact_check: str  # "confirmed", "disputed" or "false"
    address: str  # of the story's page; empty while the story is hidden or has no posts
    quoted: bool = False  # the story is that of a post which this one quotes


_verdicts: Cache[dict[int, FactCheckVerdict]] = Cache(size=64)


class CheckedPost(NamedTuple):
    pk: int
    platform: str
    text: str
    link: str
    repost_of: str
    quote_of: str
    revision: int | None  # of the news, which changes with any fact check


@dataclass
class _Ties:
    """The edited stories that a post is tied to, the closest first."""

    own: list[int] = field(default_factory=list)
    quoted: list[int] = field(default_factory=list)


def verdicts_of(keys: Collection[int]) -> dict[int, FactCheckVerdict]:
    """By key, for those of the posts that have one."""
    return verdicts_among(read_for_fact_checks(keys))


def read_for_fact_checks(keys: Collection[int]) -> tuple[CheckedPost, ...]:
    if not keys:
        return ()
    rows = sql.select(  # plain SQL, since every view of the front page asks
        "SELECT id, platform, text, link, repost_of, quote_of, (SELECT revision FROM news_newsstate) "
        f"FROM posts_post WHERE id IN ({sql.placeholders(keys)})",
        list(keys),
    )
    return tuple(map(CheckedPost._make, rows))


def verdicts_among(posts: tuple[CheckedPost, ...]) -> dict[int, FactCheckVerdict]:
    return _verdicts.get(posts, lambda: _find_verdicts(posts)) if posts else {}


def _find_verdicts(posts: Sequence[CheckedPost]) -> dict[int, FactCheckVerdict]:
    if not sql.select(_ANY_FACT_CHECK):
        return {}
    ties = _ties_of(posts)
    tied = {story for each in ties.values() for story in each.own + each.quoted}
    edited = EditedStory.objects.filter(pk__in=tied).select_related("event")
    fact_checks = {story.pk: story.shown_fact_check for story in edited if story.shown_fact_check}
    shown = Story.objects.filter(pk__in=fact_checks, hidden=False).only("pk")
    addresses = {story.pk: story.get_absolute_url() for story in shown}

    verdicts = {}
    for key, each in ties.items():
        own = [story for story in each.own if story in fact_checks]
        warnings = [story for story in each.quoted if fact_checks.get(story) in WARNINGS]
        if own or warnings:
            story = (own or warnings)[0]
            verdicts[key] = FactCheckVerdict(fact_checks[story], addresses.get(story, ""), quoted=not own)
    return verdicts


def _ties_of(posts: Sequence[CheckedPost]) -> dict[int, _Ties]:
    members = dict(Membership.objects.filter(pk__in=[post.pk for post in posts]).values_list("pk", "story"))
    wholes = {post.pk: fingerprint_of(post.text, post.link, post.repost_of) for post in posts}
    quotations = {post.pk: list(map(fingerprint_of, _quotations(post.text))) for post in posts}
    copied = stories_of_copies([*wholes.items(), *((key, each) for key in quotations for each in quotations[key])])
    named = {post.pk: _named_posts(post) for post in posts}
    originals = _members_among([identity for identities in named.values() for identity in identities])

    ties = {}
    for post in posts:
        key = post.pk
        each = ties[key] = _Ties([members[key]] if key in members else copied.get((key, wholes[key]), []))
        for story, text in filter(None, map(originals.get, named[key])):
            (each.own if repeats(post.text, text) else each.quoted).append(story)
        each.quoted += [story for quotation in quotations[key] for story in copied.get((key, quotation), [])]
    return ties


def _quotations(text: str) -> list[str]:
    """What follows each name that a post quotes after some words of its own."""
    starts = [match.end() for match in QUOTE_MARKER.finditer(text, 1)]
    return [text[start:].strip() for start in starts[-_QUOTATIONS_READ:]]


def _named_posts(post: CheckedPost) -> list[Identity]:
    """The posts that one reposts or quotes, or whose address it gives."""
    linked = linked_posts(f"{post.link} {post.text}")[:_QUOTATIONS_READ]
    return [(post.platform, post_id) for post_id in (post.repost_of, post.quote_of) if post_id] + linked


def _members_among(identities: Iterable[Identity]) -> dict[Identity, tuple[int, str]]:
    """The story and the text of those of the posts that belong to an edited story."""
    members = Membership.objects.filter(post__source_id__in={post_id for _, post_id in identities})
    rows = members.values_list("post__platform", "post__source_id", "story", "post__text")
    return {(platform, post_id): (story, text) for platform, post_id, story, text in rows}
