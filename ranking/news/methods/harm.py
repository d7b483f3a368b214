"""What a post says of harm to people and of orders to act, and how much a news page makes of that.

The points are an editorial choice and are not fitted. The labels that teach urgency were made for emergency services,
to whom a closed road matters more than a death that they can no longer prevent.
"""

from collections.abc import Set

from ranking.news.methods.figures import find_figures
from twitrank.core.translation import gettext_lazy
from twitrank.text.languages.rules import Toll
from twitrank.text.languages.signs import Sign

# Gravest first: the stored key, a card's words, and the points in log odds of urgency.
_REASONS = [
    ("many deaths", gettext_lazy("Many dead"), 0.7),
    ("deaths", gettext_lazy("Loss of life"), 0.45),
    ("peril", gettext_lazy("People missing or trapped"), 0.35),
    ("order", gettext_lazy("Safety order"), 0.35),
    ("injuries", gettext_lazy("People injured"), 0.25),
    ("one death", gettext_lazy("Loss of life"), 0.15),
    ("evacuation", gettext_lazy("Evacuation"), 0.15),
]
REASONS = {key: words for key, words, _ in _REASONS}
REASON_POINTS = {"": 0.0} | {key: points for key, _, points in _REASONS}

_MANY = 10
_INCIDENT = frozenset({Sign.VIOLENCE, Sign.HAZARD, Sign.DAMAGE})
_OF_HARM = frozenset({Sign.KILLING, Sign.DEATH, Sign.INJURY, Sign.PERIL, Sign.SEARCH, Sign.EVACUATION, Sign.ORDER})


def find_reason(words: str, signs: Set[Sign]) -> str:
    """A key of REASONS, or "". Most words of harm need a toll or an incident beside them: athletes are injured too."""
    if signs.isdisjoint(_OF_HARM) or Sign.HINDSIGHT in signs:
        return ""
    tolls = {toll: count for toll, count in find_figures(words).items() if count}
    dead = tolls.get(Toll.DEAD, 0)
    incident = not signs.isdisjoint(_INCIDENT) and Sign.SYMPATHY not in signs
    in_force = Sign.ALL_CLEAR not in signs
    holds = {
        "many deaths": dead >= _MANY,
        "deaths": dead > 1 or (incident and not signs.isdisjoint({Sign.KILLING, Sign.DEATH})),
        "peril": Toll.MISSING in tolls or (incident and Sign.PERIL in signs),
        "order": in_force and Sign.ORDER in signs,
        "injuries": Toll.INJURED in tolls or (incident and Sign.INJURY in signs),
        "one death": dead == 1 or Sign.KILLING in signs,
        "evacuation": Toll.EVACUATED in tolls or (incident and in_force and Sign.EVACUATION in signs),
    }
    return next((key for key in REASONS if holds[key]), "")
