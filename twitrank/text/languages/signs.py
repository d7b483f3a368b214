"""The signs of urgency. They mean the same in every language, so weights learned in one serve the others."""

from enum import StrEnum


class Sign(StrEnum):
    """Saved weights hold the values."""

    KILLING = "killing"  # a death by violence or accident
    DEATH = "death"  # any other word of death, which an obituary has too
    INJURY = "injury"
    PERIL = "peril"  # people trapped or held
    SEARCH = "search"  # for the missing, and their rescue
    EVACUATION = "evacuation"
    ORDER = "order"  # people are told to leave, shelter or keep away
    ALL_CLEAR = "all clear"  # an order is lifted
    WARNING = "warning"
    VIOLENCE = "violence"
    HAZARD = "hazard"
    DAMAGE = "damage"
    DISRUPTION = "disruption"  # closures and outages
    RESPONSE = "response"  # by police, rescuers and officials
    FRESH = "fresh"
    SYMPATHY = "sympathy"
    HINDSIGHT = "hindsight"  # trials, memorials, drills and fiction: the harm is not happening now
    SPOT = "spot"  # a road, river or building: just where
    UNFOLDING = "unfolding"  # first, unconfirmed word from a scene
    NEED = "need"  # of help or shelter
    CLOCK = "clock"  # a time of day
    MEASUREMENT = "measurement"
    FORECAST = "forecast"
    PICTURES = "pictures"
    GOOD_WISHES = "good wishes"
    FUNDRAISING = "fundraising"
    ARGUMENT = "argument"  # politics and blame
    OUTBURST = "outburst"  # swearing and laughing
