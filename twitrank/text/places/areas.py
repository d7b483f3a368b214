"""Which areas a post is about, so that a region's news takes in that of its towns.

Among 40,000 towns nearly every word and surname is one. So a little-known name counts for the town itself fairly
readily, and for the areas around it only where the text uses it as a place.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from twitrank.text.characters import simplified
from twitrank.text.markup import own_words
from twitrank.text.places.area_names import Area, Reading, area_names
from twitrank.text.places.gazetteer import gazetteer
from twitrank.text.places.mentions import NameMatch, name_matches, written_as_a_name

_WITHIN = re.compile(r"\b(?:in|near) $", re.IGNORECASE)
_AROUND = re.compile(r"\b(?:in|near|at|outside|across|around|(?:north|south|east|west|city|town) of) $", re.IGNORECASE)
_LOCAL_MATTER = re.compile(
    r" (?:area|police|sheriff|mayor|residents?|man|woman|high school|school|airport|hospital|church|mosque|synagogue"
    r"|shooting|stabbing|attack|explosion|blast|crash|(?:wild)?fires?|flood(?:s|ing)?|tornado|(?:earth)?quake)\b",
    re.IGNORECASE,
)
_AFTER_A_PLAIN_WORD = re.compile(r"\b[a-z]+,? $")
_NAME_GOES_ON = re.compile(r" [A-Z]|['’]s\b")
_CODE = re.compile(r",? ([A-Z]{2,3})\b")
_CONTEXT = 12  # characters before a name
_THOUSANDS_IN_A_CITY = 50
_RIVAL_SHARE = 0.25  # of the largest namesake's people, from which a bare name may as well mean this one


@lru_cache(maxsize=30_000)
def areas_in(text: str) -> frozenset[Area]:
    """Every area whose news the post is: those that it names, and those that they lie in."""
    words = own_words(text if text.isascii() else simplified(text))
    names = area_names()
    matches = [match for match in name_matches(words, names.keys) if _may_be_a_place(words, match)]
    named = [names.readings[match.key] for match in matches]
    found: set[Area] = set()
    for index, match in enumerate(matches):
        others = [each for other in named[:index] + named[index + 1 :] if other is not named[index] for each in other]
        following = named[index + 1] if words[match.end :].startswith(", ") and _is_next(matches, index) else []
        found |= _areas_meant(words, match, named[index], others, following)
    return frozenset(found)


def spellings_within(areas: Sequence[Area]) -> list[str]:
    """The names by which a post can be these areas' news."""
    wanted, countries = set(areas), {area.country for area in areas}
    readings = (reading for readings in area_names().readings.values() for reading in readings)
    inside = (each for each in readings if each.area.country in countries and each.area.with_wider & wanted)
    return list(dict.fromkeys(reading.spelling for reading in inside))


def _is_next(matches: Sequence[NameMatch], index: int) -> bool:
    return index + 1 < len(matches) and matches[index + 1].start == matches[index].end + len(", ")


def _may_be_a_place(words: str, match: NameMatch) -> bool:
    if match.key in gazetteer().known:
        return written_as_a_name(words, match)
    return not words[match.start].islower() or not area_names().readings[match.key][0].sign


def _areas_meant(
    words: str, match: NameMatch, readings: list[Reading], others: list[Reading], following: list[Reading]
) -> set[Area]:
    """`others` has what the text's other names can mean, and `following` those of a name after this one's comma."""
    written_small = words[match.start].islower() and match.key not in gazetteer().known
    address = _coded(words, match) + [reading.area for reading in following]
    if placed := _within(readings, address) or (not written_small and _placed(readings, others)):
        return placed.with_wider
    if _is_an_unlisted_namesake(readings, following):
        return set()
    best = readings[0]
    rivals = {each.area for each in readings if each.is_well_known or each.thousands >= _RIVAL_SHARE * best.thousands}
    if best.is_well_known:
        return best.area.with_wider | {area for area in rivals if area.is_local}
    before = words[max(match.start - _CONTEXT, 0) : match.start]
    if not match.key.isascii():
        is_a_place, is_a_name = not best.sign, True
    elif best.sign == "?":
        stands_alone = not _NAME_GOES_ON.match(words, match.end)
        is_a_place = stands_alone and bool(_WITHIN.search(before))
        is_a_name = bool(_LOCAL_MATTER.match(words, match.end) or (stands_alone and _AFTER_A_PLAIN_WORD.search(before)))
    else:
        is_a_place = not written_small and bool(_AROUND.search(before) or _LOCAL_MATTER.match(words, match.end))
        is_a_name = True
    if is_a_place and len(rivals) == 1:
        return best.area.with_wider
    return rivals if is_a_place or is_a_name else set()


def _coded(words: str, match: NameMatch) -> list[Area]:
    """The state in "Joplin, MO"."""
    code = _CODE.match(words, match.end)
    places = gazetteer().codes.get(code[1].lower(), []) if code else []
    return [Area(place.country, place.region) for place in places if place.region]


def _placed(readings: list[Reading], others: list[Reading]) -> Area | None:
    """The reading that lies in another area of the text. A country is too wide to settle a doubtful name."""
    if readings[0].is_well_known:  # "England and Wales" is not about a village
        readings = [each for each in readings if each.is_well_known or each.thousands >= _THOUSANDS_IN_A_CITY]
    around = [other.area for other in others if not other.sign]
    doubtful = [reading for reading in readings if reading.sign == "?"]
    plain = [reading for reading in readings if reading.sign != "?"]
    return _within(plain, around) or _within(doubtful, [area for area in around if area.region])


def _within(readings: list[Reading], around: list[Area]) -> Area | None:
    areas = (reading.area for reading in readings)
    return next((area for area in areas if any(each != area and each.contains(area) for each in around)), None)


def _is_an_unlisted_namesake(readings: list[Reading], following: list[Reading]) -> bool:
    """As in "Moscow, Maine", where the region holds no town of that name that we know."""
    region = following[0].area if following else None
    return bool(region and region.region and not region.is_local and readings[0].area.is_local)
