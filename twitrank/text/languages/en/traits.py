"""What the starter model reads in an English post, beyond its cues and its signs of urgency."""

import re

from twitrank.text.languages.rules import TraitRules

_WORD = re.compile(r"[a-z]+")
_TITLE_CASE, _LOWER_CASE = 0.6, 0.12  # shares of the words that have a capital


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_WORDS = {
    "disaster": _words(
        "earthquakes quakes tremor tremors hurricanes tornadoes blizzard bushfires landslides volcano heatwave drought "
        "bombings terrorist disaster evacuees epicenter epicentre"
    ),
    "conditions": _words(
        "rain rains rainfall wind winds gusts snow hail smoke flames ash surge waves water river creek landfall "
        "epicenter epicentre magnitude richter debris mph kph kmh km inches acres hectares category forecast"
    ),
    "relief": _words("responders relief aid supplies troops deployed shelter shelters scene"),
    "victims": _words("toll victim victims survivors hurt hospital"),
    "wishes": _words(
        "prayed jesus blessed amen hoping hopefully wish wishing wishes saddened heartbreaking thinking sending safe "
        "grateful thankful"
    ),
    "judgment": _words(
        "think believe feel guess maybe stupid idiot idiots disgusting shame shameful evil hate racist blame "
        "ridiculous crazy insane terrible horrible awful sick wrong never ever always anyone everyone nobody nothing "
        "something anything everything enough"
    ),
    "slang": _words(
        "lol lmao lmfao haha hahaha omg wtf smh tbh idk af yall ya gonna wanna gotta aint dude bro ugh yeah yes oh ok "
        "okay hey hi shit fuck fucking damn ass hell bitch"
    ),
    "argument": _words("if because but so why would should cant dont doesnt isnt don doesn isn not like even too"),
    "appeal": _words("please pls plz donate donations donation help support share volunteer volunteers"),
    "third person": _words("he she they them him"),
    "day": _words("monday tuesday wednesday thursday friday saturday sunday yesterday overnight"),
    "aftermath": _words("after amid following"),
}
_PATTERNS = {
    "disaster tag": re.compile(
        r"#\w{0,30}?(?:quake|flood|fire|storm|wx|hurricane|typhoon|cyclone|tornado|shooting|attack|rescue|relief)"
    ),
    "prayer tag": re.compile("#pray"),
    "past tense": re.compile(r"ed\b"),
    "ticker": re.compile(r"\$[a-z]"),
}


def _find(text: str) -> list[object]:
    lowered, written = text.lower(), text.split()
    words = set(_WORD.findall(lowered))
    capitals = sum([word[0].isupper() for word in written])
    return [
        *[not listed.isdisjoint(words) for listed in _WORDS.values()],
        *[pattern.search(lowered) for pattern in _PATTERNS.values()],
        capitals > _TITLE_CASE * len(written),
        capitals < _LOWER_CASE * len(written),
    ]


RULES = TraitRules(
    names=(*_WORDS, *_PATTERNS, "title case", "lower case"),
    find=_find,
    of_emergencies=("disaster", "disaster tag"),
    of_facts=("number", "attribution", "flash", "conditions"),
)
