"""Countries, regions and major cities in English and Chinese, and how near one place is to another."""

from twitrank.text.places.gazetteer import Place
from twitrank.text.places.mentions import Mention, find_places, locate
from twitrank.text.places.nearness import ELSEWHERE, SAME_CITY, SAME_COUNTRY, SAME_REGION, nearness

__all__ = [
    "ELSEWHERE",
    "SAME_CITY",
    "SAME_COUNTRY",
    "SAME_REGION",
    "Mention",
    "Place",
    "find_places",
    "locate",
    "nearness",
]
