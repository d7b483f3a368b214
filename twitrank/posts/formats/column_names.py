"""Which fields a column may hold, going by its name alone.

Besides the fields of PostRecord, a column can be:

    address          the post's own URL
    links            URLs in any notation, of which the first that leaves the platforms becomes `link`
    clock, zone      the time of day and its offset, where they stand apart from the date
    short_id         the post's id in its other spelling
    references       X's list of the posts that this one reposts or answers
    reposted_author  who wrote the reposted post
    reposted_text    its whole text
    visibility       whether the post is public
    warning          a content warning, which stands before the text
    still            a picture from its video
    picture_ids      its pictures, by their ids
    alt              its pictures' descriptions
    sensitive        whether its pictures are; and quoted_sensitive, whether the quoted post's are
    card_kind        whether the card is a video's
    reposted_pictures, reposted_picture_ids
"""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import product

from twitrank.core.translation import gettext_lazy
from twitrank.files.tables import column_key
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats.vocabulary import Concepts, concepts_of

OWN_COLUMNS: tuple[str, ...] = PostRecord.__struct_fields__
OWN_KEYS = {column_key(column): column for column in (*OWN_COLUMNS, "deleted")}

# For the report: an own column by its name, which is also what --column takes.
LABELS = {column: column for column in OWN_KEYS.values()} | {
    "address": gettext_lazy("the post’s own address"),
    "links": "link",
    "clock": gettext_lazy("time of day"),
    "zone": gettext_lazy("time zone"),
    "short_id": "id",
    "references": gettext_lazy("repost_of, reply_to and quote_of"),
    "reposted_author": gettext_lazy("the reposted post’s author"),
    "reposted_text": gettext_lazy("the reposted post’s text"),
    "visibility": gettext_lazy("whether it is public"),
    "warning": gettext_lazy("the start of the text"),
    "still": gettext_lazy("a video’s still"),
    "picture_ids": "pictures",
    "alt": gettext_lazy("the pictures’ descriptions"),
    "sensitive": gettext_lazy("whether its pictures are sensitive"),
    "quoted_sensitive": gettext_lazy("whether the quoted post’s pictures are sensitive"),
    "card_kind": gettext_lazy("the kind of link card"),
    "reposted_pictures": gettext_lazy("the reposted post’s pictures"),
    "reposted_picture_ids": gettext_lazy("the reposted post’s pictures"),
}

# Each field's names as sets of concepts, best first. "?" marks one that may be missing, and any may also have "post".
_NAMES = {
    "id": "reply id | exactid | id",
    "short_id": "shortid",
    "text": "long full? text? content? | full text content? | full content | text content? | post | content | full post"
    " | title text | reply text | reply content | full | reply",
    "created_at": "created full? time? | full? time | indexed time?",
    "clock": "created? time",
    "zone": "zone",
    "counts_at": "collected time?",
    "address": "full? url | id",
    "links": "urls card? url? | card url? | full? url",
    "platform": "platform | source",
    "language": "language",
    "visibility": "visibility",
    "warning": "spoiler text?",
    "reposts": "reposts count? | repost count | repost | share count?",
    "replies": "replies count? | reply count | reply",
    "likes": "like count? | favourites count?",
    "repost_of": "repost exactid | repost id | repost shortid | references repost posts id | repost url | repost",
    "reply_to": "parent exactid | parent reply? id | references parent posts id | parent reply? url | parent",
    "references": "references posts",
    "reposted_author": "repost user? handle | repost user? username | repost user? nickname | repost user",
    "reposted_text": "repost long text? content? | repost full text | repost full content"
    " | repost text | repost content",
    "pictures": "long picture | full? picture url? urls?",
    "picture_ids": "picture ids",
    "still": "picture? still url? urls?",
    "alt": "picture? alt text? | picture description",
    "sensitive": "sensitive",
    "card_title": "card title | url title",
    "card_description": "card description | url description",
    "card_picture": "card picture url? | card still url?",
    "card_kind": "card type",
    "quote_of": "quote exactid | quote id | references? posts? quoteid | quote url | quote",
    "quoted_author": "quote user? handle | quote user? username | quote user? nickname | quote user",
    "quoted_text": "quote long text? content? | quote full text? content? | quote text | quote content",
    "quoted_pictures": "quote long picture | quote full? picture url? urls?",
    "quoted_sensitive": "quote sensitive",
    "reposted_pictures": "repost full? picture url? urls?",
    "reposted_picture_ids": "repost picture ids",
    "author_id": "user exactid | user userid | userid | user id | user",
    "author": "user? handle name? | user username | username | user name | user? nickname | user | user created | name",
    "author_name": "user? displayname | user name | username | name | user username | user? nickname | user"
    " | user? handle",
    "author_description": "user full description | user description | user? bio description? | handle description",
    "author_location": "user location | user? created? region",
    "author_verified": "user? verified | user? verified type",
    "author_verification": "user? verified reason | user? reason | user? verified type",
    "followers": "user? follower count?",
    "following": "user? following count? | user follows count? | follows count",
    "statuses": "user posts count? | posts count? | user count",
    "favourites": "user favourites count? | user like count? | favourites count?",
}
# These are the author's where the table has profiles, and may be the post's anywhere else.
_BESIDE_A_PROFILE = {
    "author_description": "full? description",
    "author_location": "location",
    "statuses": "post count",
    "following": "follows",
}
_IN_A_TABLE_OF_PROFILES = {"author_id": "exactid | id", "statuses": "count"}
_LAST_RESORT = {"text": "description | title"}
_ENDS_AS_TEXT = re.compile(r"(?:text|tweet|content|内容|正文)$|^(?:text|tweet)")
_OF_SOMETHING_ELSE = re.compile(
    "quote|retweet|repost|reblog|repl|parent|pinned|alt|spoiler|media|user|author|context|源|原"
)
_WORST_RANK = 100

Ranks = dict[str, int]  # by field; the lower, the better


def _rules(names: dict[str, str], first_rank: int = 0) -> dict[Concepts, Ranks]:
    rules = defaultdict[Concepts, Ranks](dict)
    for field, phrases in names.items():
        for rank, phrase in enumerate(phrases.split("|"), first_rank):
            choices = [(word[:-1], "") if word.endswith("?") else (word,) for word in phrase.split()]
            for chosen in product(*choices):
                concepts = set(chosen) - {""}
                # `tweet_id` is surer than `id`, but `user.status.id` less so than `user.id`.
                rules[tuple(sorted(concepts | {"post"}))].setdefault(field, rank * 2 + ("user" in concepts))
                rules[tuple(sorted(concepts))].setdefault(field, rank * 2 + ("user" not in concepts))
    return dict(rules)


_RULES = _rules(_NAMES)
_PROFILE_RULES = _rules(_BESIDE_A_PROFILE, 20)
_ACCOUNT_RULES = _rules(_IN_A_TABLE_OF_PROFILES, 20)
_LAST_RULES = _rules(_LAST_RESORT, 20)


@lru_cache(maxsize=4096)
def fields_named(name: str) -> Ranks:
    ranks = dict(_RULES.get(concepts_of(name) or (), {}))
    if own := OWN_KEYS.get(column_key(name)):
        ranks.setdefault(own, 0)
    return ranks


def profile_fields_named(name: str, is_all_profile: bool) -> Ranks:
    concepts = concepts_of(name) or ()
    return _PROFILE_RULES.get(concepts, {}) | (_ACCOUNT_RULES.get(concepts, {}) if is_all_profile else {})


def rank_as_any_text(name: str) -> int | None:
    """For a table with no better text: `clean_text`, `SentimentText`, `description`."""
    key = column_key(name)
    if _ENDS_AS_TEXT.search(key) and not _OF_SOMETHING_ELSE.search(key):
        return _WORST_RANK // 4
    return _LAST_RULES.get(concepts_of(name) or (), {}).get("text")


def is_of_reposted_post(name: str) -> bool:
    return column_key(name).startswith(("源", "retweeted", "reposted"))


def may_be_of_another_post(name: str) -> bool:
    return _OF_SOMETHING_ELSE.search(column_key(name)) is not None


class KnownNames:
    """What the table reader asks, to find the header."""

    def __init__(self, *more: str) -> None:
        self._more = set(map(column_key, more))

    def __contains__(self, key: object) -> bool:
        return key in self._more or bool(fields_named(str(key)))
