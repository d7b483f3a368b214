"""The long list of places: the gazetteer's well-known ones, with the regions, districts and towns of towns.txt.

It takes a few tenths of a second to read, so only what must know that a town lies in a region uses it.
"""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from twitrank.text.places.gazetteer import Names, Place, gazetteer, name_key

_THOUSANDS_IN_A_REGION = 300  # so that a region goes before a small town of its name, and after a large one


class Area(NamedTuple):
    country: str
    region: str = ""
    district: str = ""  # a county, a province of a region, or a Chinese prefecture
    town: str = ""

    def contains(self, other: "Area") -> bool:
        return all(own in ("", others) for own, others in zip(self, other, strict=True))

    @property
    def with_wider(self) -> set["Area"]:
        return {Area(*self[:length]) for length in range(1, len(self) + 1)}

    @property
    def is_local(self) -> bool:
        return bool(self.district or self.town)

    @property
    def label(self) -> str:
        """From the narrowest part: "Poway, California, United States"."""
        wider = Place(self.country, self.region).label
        return f"{self.town or self.district}, {wider}" if self.is_local else wider


class Reading(NamedTuple):
    """One of the areas that a name can mean."""

    area: Area
    thousands: float  # of people; infinite for a country, and the like
    spelling: str
    sign: str  # as in places.txt
    is_well_known: bool = False


class AreaNames:
    def __init__(self) -> None:
        self.readings: dict[str, list[Reading]] = {}  # by the name's key, likeliest first
        for reading in _listed():
            self.readings.setdefault(name_key(reading.spelling), []).append(reading)
        for readings in self.readings.values():
            readings.sort(key=lambda reading: -reading.thousands)
        self._add_well_known()
        self.keys = Names({key: [] for key in self.readings})
        self.keys.index()

    def _add_well_known(self) -> None:
        spellings: dict[Place, list[str]] = {}
        for key, places in gazetteer().known.items():
            for place in places:
                spellings.setdefault(place, []).append(key)
        areas = {place: self._area_of(place, keys) for place, keys in spellings.items()}
        for key, places in gazetteer().known.items():
            known = dict.fromkeys(areas[place] for place in places)
            listed = {reading.area: reading for reading in self.readings.get(key, ())}
            sizes = {area: listed.pop(area).thousands if area in listed else math.inf for area in known}
            self.readings[key] = [
                *(Reading(area, size, key, "", True) for area, size in sizes.items()),
                *listed.values(),
            ]

    def _area_of(self, place: Place, keys: list[str]) -> Area:
        """A city such as Beijing or Berlin stands for the region of its name."""
        region = Area(place.country, place.region)
        if not place.city:
            return region
        readings = [reading for key in keys for reading in self.readings.get(key, ())]
        towns = [each for each in readings if each.area.is_local and region.contains(each.area)]
        found = max(towns, key=lambda reading: (not reading.area.town, reading.thousands), default=None)
        area = found.area if found else region._replace(town=place.city)
        is_its_region = name_key(gazetteer().labels.get(area.region, "")) in keys
        return Area(area.country, area.region) if is_its_region and area.town else area


def _listed() -> Iterator[Reading]:
    for line in Path(__file__).with_name("towns.txt").read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        heading, _, towns = line.partition(": ")
        code, _, names = heading.partition(" ")
        region = Area(code[:2], code if "-" in code else "")
        if not towns:
            yield from _readings(names.removeprefix("= "), region, _THOUSANDS_IN_A_REGION)
            continue
        district, people, is_named = region._replace(district=names.lstrip("?^")), 0, not names
        for town in towns.split(", "):
            spellings, _, thousands = town.rpartition(" ")
            name = spellings.partition("/")[0].lstrip("?^")
            people, is_named = people + int(thousands), is_named or name == district.district
            area = district if name == district.district else Area(*district[:3], name)
            yield from _readings(spellings, area, int(thousands))
        if not is_named:
            yield from _readings(names, district, people)


def _readings(spellings: str, area: Area, thousands: int) -> Iterator[Reading]:
    for spelling in spellings.split("/"):
        sign = spelling[0] if spelling[0] in "?^" else ""
        yield Reading(area, thousands, spelling[len(sign) :], sign)


@cache
def area_names() -> AreaNames:
    return AreaNames()
