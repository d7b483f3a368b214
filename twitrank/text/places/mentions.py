"""Finds place names in running text, and reads the free-text locations of profiles."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from operator import add
from typing import NamedTuple

from twitrank.text.places.gazetteer import WORD, Names, Place, gazetteer, name_key
from twitrank.text.tokens import HAN

_UNIT = re.compile(f"[{HAN}]|{WORD.pattern}")
_ASCII_WORD = re.compile("[a-z0-9]+")
_INSIDE_A_NAME = re.compile(r"[ .'’-]{0,2}")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_FLAG_LETTER_A = 0x1F1E6
_SEPARATOR = re.compile(r"[,，、/|;·•()]| - ")
_LONGEST_LOCATION = 200


class Mention(NamedTuple):
    name: str  # as the text spells it
    start: int
    end: int
    place: Place


class NameMatch(NamedTuple):
    start: int
    end: int
    key: str


def find_places(text: str) -> list[Mention]:
    """The well-known places that a text names, in order. "Paris, Texas" is not taken for the French one."""
    names = gazetteer()
    matches = [match for match in name_matches(text, names.known) if written_as_a_name(text, match)]
    if not matches:
        return []
    readings = [names.known[match.key] for match in matches]
    mentions = []
    for index, (start, end, _) in enumerate(matches):
        place = _best_reading(readings[index], readings[max(index - 3, 0) : index] + readings[index + 1 : index + 4])
        if index + 1 < len(matches) and text[end : matches[index + 1].start] == ", ":
            place = _namesake(place, readings[index], readings[index + 1], region_only=True)
        mentions.append(Mention(text[start:end], start, end, place))
    return mentions


@lru_cache(maxsize=20_000)
def locate(location: str) -> tuple[Place, ...]:
    """The narrowest places that a location names: one for "Austin, TX", two for "London | Lagos"."""
    location = location[:_LONGEST_LOCATION]
    spans = sorted(_location_readings(location))
    readings = [places for _, _, places in spans]
    found = []
    for index, (_, end, places) in enumerate(spans):
        place = _best_reading(places, readings[:index] + readings[index + 1 :])
        if index + 1 < len(spans) and not location[end : spans[index + 1][0]].strip(" ,."):
            place = _namesake(place, places, readings[index + 1], region_only=False)
        found.append(place)
    distinct = dict.fromkeys(found)
    return tuple(one for one in distinct if not any(one != other and one.contains(other) for other in distinct))


def location_parts(location: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(location[:_LONGEST_LOCATION]) if part.strip()]


def name_matches(text: str, names: Names) -> Iterator[NameMatch]:
    """The longest name at each position, from left to right."""
    keys = _keys(text)
    pairs = list(map(add, keys, keys[1:]))
    if names.keys().isdisjoint(keys) and names.openings.isdisjoint(pairs):
        return
    units = list(_UNIT.finditer(text))
    resume = 0
    for first, (key, pair) in enumerate(zip_longest(keys, pairs)):
        longest = names.longest[key] if pair in names.openings and key in names.longest else int(key in names)
        if not longest or first < resume:
            continue
        joiner = " " if WORD.match(key) else ""
        for last in range(min(first + longest, len(keys)) - 1, first - 1, -1):
            name = joiner.join(keys[first : last + 1])
            gaps = (text[units[at].end() : units[at + 1].start()] for at in range(first, last))
            if name in names and all(_INSIDE_A_NAME.fullmatch(gap) if joiner else not gap for gap in gaps):
                yield NameMatch(units[first].start(), units[last].end(), name)
                resume = last + 1
                break


def _keys(text: str) -> list[str]:
    """One for each word or Chinese character."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [word.lower() if len(word) == 1 or word.isascii() else name_key(word) for word in _UNIT.findall(text)]


def written_as_a_name(text: str, match: NameMatch) -> bool:
    written = text[match.start : match.end]
    if match.key not in gazetteer().capitalised:
        return True
    return written.isupper() if len(match.key) <= 3 else written[0].isupper()


def _location_readings(location: str) -> Iterator[tuple[int, int, list[Place]]]:
    names = gazetteer()
    whole_parts = {name_key(part).removesuffix(" city") for part in location_parts(location)}
    matches = list(name_matches(location, names.all))
    countries = {place.country for match in matches for place in names.known.get(match.key, ())}
    for start, end, key in matches:
        # An obscure name counts only where it stands alone, or its country is named too.
        places = [
            place
            for place in names.all[key]
            if key in whole_parts or place.country in countries or place in names.known.get(key, ())
        ]
        if len(key) == 2 and key.isascii():
            if key not in whole_parts and not location[start:end].isupper():
                continue
            places += names.codes.get(key, [])
        if location[:start].endswith(", "):  # "Macon, Georgia" and "Lafayette, LA" end in a state
            places.sort(key=lambda place: not (place.country == "US" and place.depth == 1))
        if places and (key in names.known or len({place.country for place in places}) <= 2):
            yield start, end, places
    for word in WORD.finditer(location):
        key = word[0].lower()
        if key in names.codes and not any(start <= word.start() < end for start, end, _ in matches):
            # "IN", "OR" and "ME" are also words, so a code must be set apart, or be in capitals among lower case.
            ends_the_text = word.end() >= len(location.rstrip(" .")) and not location.isupper()
            follows_a_name = any(end + 1 == word.start() for _, end, _ in matches)
            if key in whole_parts or (word[0].isupper() and (ends_the_text or follows_a_name)):
                yield word.start(), word.end(), names.codes[key]
    for flag in _FLAG.finditer(location):
        code = "".join(chr(ord(letter) - _FLAG_LETTER_A + ord("A")) for letter in flag[0])
        if code in names.labels and not matches:
            yield flag.start(), flag.end(), [Place(code)]


def _best_reading(places: list[Place], others: list[list[Place]]) -> Place:
    """The reading that most of the other names agree with; failing that, the best known."""
    if len(places) == 1:
        return places[0]
    return max(
        places,
        key=lambda place: sum(
            any(place.contains(other) or other.contains(place) for other in reading)
            for reading in others
            if reading != places
        ),
    )


def _namesake(place: Place, readings: list[Place], following: list[Place], *, region_only: bool) -> Place:
    """A town followed by an area that does not hold it is a namesake in that area, of which we know no more."""
    area = following[0]
    agrees = any(one.contains(other) or other.contains(one) for one in readings for other in following)
    is_a_list = area.city or place.depth <= area.depth  # "Texas, Ohio" or "Paris, London"
    return place if agrees or is_a_list or (region_only and not area.region) else area
