"""Reads the places that somebody asks for: "Texas", "Paris, Texas", "湖北武汉", or a village that no list has."""

import re
from typing import NamedTuple

from twitrank.text.characters import simplified
from twitrank.text.markup import own_words
from twitrank.text.places.area_names import Area, area_names
from twitrank.text.places.areas import areas_in
from twitrank.text.places.gazetteer import gazetteer, name_key
from twitrank.text.places.mentions import name_matches

_BETWEEN_PLACES = re.compile(r"[\n;；、]")
_BETWEEN_PARTS = re.compile(r"[,，]")
_REGION_WORDS = re.compile(
    r"^(?:state|province) of | (?:state|province|region)$|(?:省|[壮回]族自治区|维吾尔自治区|自治区)$"
)
_CITY_WORDS = re.compile(r"^city of | city$|(?:市|特别行政区)$")
_AFTER_A_CHINESE_NAME = re.compile(r"[省市\s]|[壮回]族|维吾尔|自治区")


class UnlistedPlace(NamedTuple):
    """It is found by its name alone, in posts that are not about somewhere else."""

    name: str
    within: Area | None = None

    @property
    def label(self) -> str:
        return f"{self.name}, {self.within.label}" if self.within else self.name

    def is_named_in(self, text: str) -> bool:
        """With its capitals, since "High Level" is a town and "high level" is not."""
        words, name = simplified(own_words(text)), simplified(self.name)
        spellings = "|".join(map(re.escape, {name[0].upper() + name[1:], name.title(), name.upper()}))
        if not re.search(rf"(?<![A-Za-z])(?:{spellings})(?![A-Za-z])", words):
            return False
        areas = areas_in(text)
        return not (self.within and areas) or self.within in areas or areas <= self.within.with_wider


class _Part(NamedTuple):
    name: str
    areas: list[Area]  # that it can mean, likeliest first


def read_places(typed: str) -> list[Area | UnlistedPlace]:
    """One a line, or between semicolons. After a comma comes where the place lies, or else another place."""
    places: list[Area | UnlistedPlace] = []
    for entry in _BETWEEN_PLACES.split(typed):
        parts = [part for name in _BETWEEN_PARTS.split(entry) if any(map(str.isalnum, name)) for part in _parts(name)]
        while parts:
            places.append(_take_place(parts))
    return list(dict.fromkeys(places))


def _take_place(parts: list[_Part]) -> Area | UnlistedPlace:
    """Removes the first part, and those after it that say where it lies."""
    name, areas = parts.pop(0)
    within: Area | None = None
    while parts:
        wider = parts[0].areas
        inner = areas or ([within] if within else [])
        held = [area for area in inner if any(other != area and other.contains(area) for other in wider)]
        region = next((area for area in wider[:1] if not area.is_local), None)
        if held:
            areas = held if areas else []
        elif region and not within and (not areas or areas[0].is_local):
            areas, within = [], region
        elif not set(wider) & set(areas[:1]):  # "Beijing, Beijing" says the same twice
            break
        parts.pop(0)
    return areas[0] if areas else UnlistedPlace(name, within)


def _parts(typed: str) -> list[_Part]:
    """Narrowest first. Chinese writes an address without commas, and from the widest part."""
    name = " ".join(typed.split())
    whole = _areas_called(name_key(simplified(name)))
    if whole or name.isascii():
        return [_Part(name, whole)]
    rest = plain = simplified(name)
    parts = []
    for match in name_matches(plain, area_names().keys):
        parts.append(_Part(name[match.start : match.end], _areas_called(match.key)))
        rest = rest.replace(plain[match.start : match.end], "", 1)
    return [_Part(name, [])] if _AFTER_A_CHINESE_NAME.sub("", rest) or not parts else parts[::-1]


def _areas_called(key: str) -> list[Area]:
    def look_up(name: str) -> list[Area]:
        return [reading.area for reading in area_names().readings.get(name, ())]

    coded = [Area(place.country, place.region) for place in gazetteer().codes.get(key, ())]
    regions = [area for area in look_up(_REGION_WORDS.sub("", key)) if not area.town]
    regions.sort(key=lambda area: area.is_local)
    doubtful = [place for place in gazetteer().all.get(key, ()) if not (place.city or place.region)]  # Jordan, Chad
    named = [Area(place.country) for place in doubtful if key not in gazetteer().known] + look_up(key)
    return named + coded or regions or look_up(_CITY_WORDS.sub("", key))
