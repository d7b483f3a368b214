"""Place names: ISO 3166 from pycountry, with the cities and everyday names of places.txt."""

import gettext
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from twitrank.text.tokens import HAN
from twitrank.text.unicode import without_accents

WORD = re.compile(rf"[^\W_{HAN}]+")

_ISO_REMARK = re.compile(r"\s*[\[(,].*| (Sheng|Shi|\w+zu Zizhiqu|Uygur Zizhiqu|Zizhiqu|SAR)$")
# Countries whose regions are named in news without the country, and whose region codes people write: "Dallas, TX".
_FEDERATIONS = ("US", "CA", "AU")


class Place(NamedTuple):
    country: str  # ISO 3166-1, such as "US"
    region: str = ""  # ISO 3166-2, top level, such as "US-TX"
    city: str = ""

    @property
    def depth(self) -> int:
        """0 for a country, 1 for a region and 2 for a city."""
        return 2 if self.city else int(bool(self.region))

    def contains(self, other: "Place") -> bool:
        return self.country == other.country and self.region in ("", other.region) and self.city in ("", other.city)

    @property
    def label(self) -> str:
        """In English, from the narrowest part: "Dallas, Texas, United States"."""
        labels = gazetteer().labels
        return ", ".join(dict.fromkeys(filter(None, (self.city, labels.get(self.region), labels[self.country]))))


def name_key(name: str) -> str:
    """Lower case, without accents or punctuation."""
    if not name.isascii():
        name = without_accents(name)
    return " ".join(WORD.findall(name.lower())) or name


class Names(dict[str, list[Place]]):
    def index(self) -> None:
        """Note how names of several words or Chinese characters begin, so that most words cost a look-up or two."""
        self.openings: set[str] = set()  # the first two, joined
        self.longest: dict[str, int] = {}  # by the first
        for key in self:
            parts = key.split() if WORD.match(key) else key
            self.openings.add("".join(parts[:2]))
            self.longest[parts[0]] = max(self.longest.get(parts[0], 0), len(parts))


class Gazetteer:
    """Each table maps a name's key to the places of that name, best known first."""

    def __init__(self) -> None:
        self.known = Names()  # safe to look for in running text
        self.all = Names()  # also ISO's 5,000 subdivisions, many of which are ordinary words
        self.codes: dict[str, list[Place]] = {}  # "tx", "nsw", "ph"
        self.capitalised: set[str] = set()  # names that are ordinary words in lower case: turkey, china
        self.labels: dict[str, str] = {}
        self._add_countries()
        subdivisions = list(self._subdivisions())
        self._add_listed()
        for name, code, place in subdivisions:
            top_level = code == place.region
            self._add(name, place, known=top_level and place.country in (*_FEDERATIONS, "CN"))
            if top_level and place.country in _FEDERATIONS:
                self.codes.setdefault(code[3:].lower(), []).insert(0, place)
        self.known.index()
        self.all.index()

    def _add(self, name: str, place: Place, *, known: bool = True) -> None:
        key = name_key(name)
        for table in (self.all, self.known) if known else (self.all,):
            if place not in table.setdefault(key, []):
                table[key].append(place)

    def _add_countries(self) -> None:
        import pycountry

        chinese = [gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [code]) for code in ("zh_CN", "zh_TW")]
        for country in pycountry.countries:
            place = Place(country.alpha_2)
            name = getattr(country, "common_name", country.name)
            self.labels[place.country] = name
            self.codes[place.country.lower()] = [place]
            for spelling in (name, country.name, *(translation.gettext(name) for translation in chinese)):
                self._add(spelling, place)

    def _subdivisions(self) -> Iterator[tuple[str, str, Place]]:
        import pycountry

        parents = {each.code: each.parent_code for each in pycountry.subdivisions}
        for subdivision in sorted(pycountry.subdivisions, key=lambda each: each.code):
            region = subdivision.code
            while parents.get(region):
                region = parents[region]
            name = self.labels[subdivision.code] = _ISO_REMARK.sub("", subdivision.name)
            yield name, subdivision.code, Place(subdivision.country_code, region)

    def _add_listed(self) -> None:
        for line in Path(__file__).with_name("places.txt").read_text(encoding="utf-8").splitlines():
            if not line or line.startswith("#"):
                continue
            area, _, cities = line.partition(":")
            code, _, names = area.partition(" ")
            region = code if "-" in code else ""
            if names:
                self.labels[code] = self._add_names(names, Place(code[:2], region))
            for city in filter(None, cities.split(",")):
                self._add_names(city, Place(code[:2], region, city.strip(" ?^").partition("/")[0]))

    def _add_names(self, names: str, place: Place) -> str:
        spellings = names.strip().split("/")
        for spelling in spellings:
            name = spelling.lstrip("?^")
            key = name_key(name)
            if spelling.startswith("^"):
                self.capitalised.add(key)
            elif spelling.startswith("?") and place in self.known.get(key, ()):
                del self.known[key]
            self._add(name, place, known=not spelling.startswith("?"))
        return spellings[0].lstrip("?^")


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()
