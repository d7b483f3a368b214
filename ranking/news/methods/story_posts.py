"""What grouping reads from a post. Reports store it, so that later posts need not read their neighbours' text."""

import re
from array import array
from functools import lru_cache

from msgspec import Struct

from ranking.news.methods.figures import find_figures
from twitrank.text.claims import OPENING
from twitrank.text.languages.rules import Toll
from twitrank.text.likeness import term_number, terms_of
from twitrank.text.markup import LONGEST, own_words
from twitrank.text.places import find_places

_HASHTAG = re.compile(r"#([A-Za-z0-9]+)")
_NAME_AND_HAPPENING = re.compile(r"(?i)(.{2,}?)((?:earth|(?<!earth))quake|flood(?:ing)?s?|shootings?|attacks?)")


class StoryPost(Struct, gc=False):
    """`stories.group` fills in the story, the wording and what it contradicts."""

    key: int
    hours: float
    terms: bytes
    opening: str
    story: int = 0  # negative for a story that grouping started: minus its first post's key
    wording: int = 0  # shared by near copies: the key of one of them
    contradicts: int | None = None  # the key of a post that this one would have joined, had they agreed
    # For grouping stories into events.
    places: bytes = b""  # packed like terms: a number for each country named, and a negative one for each region
    tags: bytes = b""  # hashtags in their other spelling: #RiverFlood is also written #riverflood
    author: int = 0
    is_news: bool = True


def describe(key: int, hours: float, text: str) -> StoryPost:
    words = own_words(text)
    opening = words[:OPENING]
    other_spellings = [spelling for tag in _HASHTAG.findall(text[:LONGEST]) if (spelling := _respelled(tag, words))]
    tags = terms_of(" ".join(other_spellings)) if other_spellings else b""
    return StoryPost(key, hours, terms_of(words), opening, places=_pack_places(opening), tags=tags)


def _respelled(tag: str, words: str) -> str:
    """Whole, if the words have it split; and split, if it is a name run together with a happening."""
    if tag not in words:
        return tag
    return " ".join(parts.groups()) if (parts := _NAME_AND_HAPPENING.fullmatch(tag)) else ""


@lru_cache(maxsize=8192)
def death_toll(opening: str) -> int | None:
    return find_figures(opening).get(Toll.DEAD)


def _pack_places(words: str) -> bytes:
    places = [mention.place for mention in find_places(words)]
    numbers = {term_number(place.country) for place in places} | {-term_number(p.region) for p in places if p.region}
    return array("i", sorted(numbers)).tobytes()
