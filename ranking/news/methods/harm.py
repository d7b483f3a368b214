"""What a post says of harm to people and of orders to act, and how much a news page makes of that.

The points are an editorial choice and are not fitted. The labels that teach urgency were made for emergency services,
to whom a closed road matters more than a death that they can no longer prevent.
"""

import math
from collections.abc import Set
from typing import NamedTuple

from ranking.news.methods.figures import find_figures
from twitrank.text.languages.rules import Toll
from twitrank.text.languages.signs import Sign


class _Reason(NamedTuple):
    words: str
    points: float  # in log odds of urgency


# Gravest first. The keys are stored.
_REASONS = {
    "deaths": _Reason("Deaths reported", 0.5),
    "peril": _Reason("People missing or trapped", 0.4),
    "injuries": _Reason("Injuries reported", 0.3),
    "order": _Reason("Safety order", 0.4),
    "evacuation": _Reason("Evacuation", 0.15),
}
REASONS = {key: reason.words for key, reason in _REASONS.items()}

_POINTS_FOR_TEN_TIMES_THE_TOLL = 0.1
_LARGEST_TOLL = 1000
_INCIDENT = frozenset({Sign.VIOLENCE, Sign.HAZARD, Sign.DAMAGE})
_OF_HARM = frozenset({Sign.KILLING, Sign.DEATH, Sign.INJURY, Sign.PERIL, Sign.SEARCH, Sign.EVACUATION, Sign.ORDER})


class Harm(NamedTuple):
    reason: str = ""  # a key of REASONS
    points: float = 0.0


def find_harm(words: str, signs: Set[Sign]) -> Harm:
    """From a post's own words. Most words of harm need a toll or an incident beside them: athletes are injured too."""
    if signs.isdisjoint(_OF_HARM) or Sign.HINDSIGHT in signs:
        return Harm()
    tolls = {toll: count for toll, count in find_figures(words).items() if count}
    incident = not signs.isdisjoint(_INCIDENT)
    holds = {
        "deaths": Toll.DEAD in tolls or Sign.KILLING in signs or (incident and Sign.DEATH in signs),
        "peril": Toll.MISSING in tolls or (incident and Sign.PERIL in signs),
        "injuries": Toll.INJURED in tolls or (incident and Sign.INJURY in signs),
        "order": Sign.ORDER in signs,
        "evacuation": Toll.EVACUATED in tolls or (incident and Sign.EVACUATION in signs),
    }
    reason = next((key for key in _REASONS if holds[key]), None)
    if reason is None:
        return Harm()
    people = min(sum(tolls.get(toll, 0) for toll in (Toll.DEAD, Toll.MISSING, Toll.INJURED)), _LARGEST_TOLL)
    return Harm(reason, _REASONS[reason].points + _POINTS_FOR_TEN_TIMES_THE_TOLL * math.log10(max(people, 1)))
