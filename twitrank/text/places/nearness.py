"""How near an author is to an event."""

from functools import lru_cache
from itertools import chain, repeat

from twitrank.text.places.gazetteer import Place, gazetteer, name_key
from twitrank.text.places.mentions import locate, location_parts

SAME_CITY = 1.0
SAME_REGION = 2 / 3
SAME_COUNTRY = 1 / 3
ELSEWHERE = 0.0


@lru_cache(maxsize=50_000)
def nearness(author_location: str, event_place: str) -> float | None:
    """One of the four levels, or None where either text names no place that we can compare."""
    if not author_location or not event_place:
        return None
    levels = [_level(author, event) for author in locate(author_location) for event in locate(event_place)]
    level = max(levels, default=None)
    # Most towns are in no short list. They match by name, unless the rest of the location puts the author elsewhere.
    for name, level_of_name in _unlisted_names(event_place):
        if _mentions(author_location, name) and (level is None or _may_be_inside(author_location, event_place)):
            return max(level_of_name, level or ELSEWHERE)
    return level


def _level(author: Place, event: Place) -> float:
    if author.country != event.country:
        return ELSEWHERE
    if author.city and author == event:
        return SAME_CITY
    return SAME_REGION if author.region and author.region == event.region else SAME_COUNTRY


def _may_be_inside(author_location: str, event_place: str) -> bool:
    return any(
        author.contains(event) or event.contains(author)
        for author in locate(author_location)
        for event in locate(event_place)
    )


@lru_cache(maxsize=1000)
def _unlisted_names(event_place: str) -> list[tuple[str, float]]:
    """The parts of "town, region, country" that are not well known, each with what a match is worth."""
    names = gazetteer()
    keys = map(name_key, location_parts(event_place))
    levels = chain([SAME_CITY, SAME_REGION], repeat(SAME_COUNTRY))
    return [
        (key, level)
        for key, level in zip(keys, levels, strict=False)
        if key not in names.known and key not in names.codes
    ]


def _mentions(location: str, key: str) -> bool:
    return f" {key} " in f" {name_key(location)} " if key.isascii() else key in location
