"""Signs that an English post is urgent, or that it is not."""

import re
from typing import NamedTuple

from twitrank.text.languages.signs import Sign

_WORD = re.compile(r"[a-z]+")
_UNITS = "mph|kph|km|m|ft|feet|inches|mm|miles|ha|acres"
# Words of harm in their other senses, and harm that is denied.
_NO_HARM = re.compile(
    r"\b(?:death (?:penalty|row|sentence|threats?|metal|star|valley|tax|wish)|(?:walking|grateful|drop|brain)[ -]dead"
    r"|dead (?:end|heat|last|wrong|serious|tired|sea)|to die for|die[sd] down|i'?m dead"
    r"|kill(?:ed|ing|s) (?:it|me|time|jobs|(?:the |a )?(?:bill|deal|plan))|under fire|cease.fire|fire sale"
    r"|shooting (?:stars?|guard)|(?:heart|panic) attacks?|attack ads?|storm of|flood of|(?:by|perfect) storm"
    r"|missing (?:you|out|the|my|a)|rescue (?:plan|package|deal|dogs?)|landslide (?:win|victory)"
    r"|(?:dies|died|dead) (?:at (?:age )?|aged )\d\d"
    r"|(?:animal|pet|fish|bird|cattle|livestock|dog)s? (?:deaths?|killed|die[ds]?)"
    r"|no (?:\w+ ){0,4}(?:deaths?|injur\w+|casualties|fatalities|killed|damage|tsunami)(?:,? n?or \w+)?"
    r"|(?:nobody|not) (?:was |been )?(?:killed|dead|injured))\b"
)


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_WORDS = {
    Sign.KILLING: _words("killed kills fatal fatally fatality fatalities drowned drowns massacre beheaded"),
    Sign.DEATH: _words("dead deaths died die dies death deadly deadliest killing bodies casualties perished"),
    Sign.INJURY: _words("injured injures injuring injuries wounded wounds wounding hospitalized hospitalised stabbed"),
    Sign.PERIL: _words("trapped stranded unaccounted hostage hostages kidnapped abducted sos"),
    Sign.SEARCH: _words("missing rescue rescued rescues rescuers"),
    Sign.EVACUATION: _words("evacuate evacuated evacuates evacuating evacuation evacuations"),
    Sign.WARNING: _words("warning warnings alert alerts advisory emergency threat threatens threatening dangerous"),
    Sign.VIOLENCE: _words(
        "shooting shootings shooter gunman gunmen gunfire gunshots shots shot explosion explosions blast blasts bomb "
        "bombs bombing bomber airstrike airstrikes stabbing attack attacks attacker attackers shelling missile riots"
    ),
    Sign.HAZARD: _words(
        "earthquake quake aftershock aftershocks magnitude tsunami flood floods flooding flooded floodwaters wildfire "
        "wildfires bushfire fire fires blaze storm storms hurricane typhoon cyclone tornado landfall landslide "
        "mudslide avalanche eruption outbreak crash crashes derailment derails capsizes"
    ),
    Sign.DAMAGE: _words(
        "destroyed destroys damage damaged damages collapse collapsed collapses rubble homeless displaced submerged "
        "toppled flattened devastated"
    ),
    Sign.DISRUPTION: _words(
        "closed closure closures suspended suspension suspends cancelled canceled outage outages blackout blocked "
        "impassable grounded shut restored reopened lockdown curfew"
    ),
    Sign.RESPONSE: _words(
        "police sheriff officials authorities firefighters crews suspect suspects custody arrested manhunt confirmed "
        "confirms declared declares issued"
    ),
    Sign.FRESH: _words("breaking update updated urgent developing latest now ongoing active currently"),
    Sign.SYMPATHY: _words(
        "pray prayers praying prayer thoughts god lord bless heart hearts heartbroken condolences rip sad hope love "
        "tribute vigil solidarity"
    ),
    Sign.HINDSIGHT: _words(
        "anniversary remember remembering remembered memorial funeral lessons documentary movie film novel drill "
        "trial jury sentenced convicted guilty jailed verdict lawsuit sue sues inquest prosecute"
    ),
    Sign.ALL_CLEAR: _words("lift lifts lifted lifting rescinded eased eases loosen loosens"),
    Sign.SPOT: _words(
        "road roads rd street st ave avenue hwy highway bridge blvd creek river county airport hospital campus "
        "downtown station route routes"
    ),
    Sign.UNFOLDING: _words("reported responding responded underway happening unconfirmed multiple scene"),
    Sign.NEED: _words("pls volunteer volunteers hotline shelter shelters evacuees"),
    Sign.FORECAST: _words("expected forecast likely possible risk"),
    Sign.PICTURES: _words("photo photos pic pics video videos footage watch image images"),
    Sign.FUNDRAISING: _words("donate donated donating donation donations fundraiser fundraising charity proceeds"),
    Sign.ARGUMENT: _words(
        "liberal liberals conservatives democrat democrats republican republicans racist racism blame politics "
        "political politicians congress media hate religion laws hypocrisy agenda"
    ),
    Sign.OUTBURST: _words("fuck fucking fucked shit wtf lol lmao smh omg damn crazy ass yall"),
}
_SIGN_OF_WORD = {word: sign for sign, words in _WORDS.items() for word in words}
_IN_IDIOMS = frozenset({Sign.KILLING, Sign.DEATH, Sign.INJURY, Sign.SEARCH, Sign.VIOLENCE, Sign.HAZARD, Sign.DAMAGE})


class _Phrases(NamedTuple):
    sign: Sign
    hints: frozenset[str]  # every match has one of these words; most posts have none, and are spared the pattern
    pattern: re.Pattern[str]


_PHRASES = [
    _Phrases(sign, _words(hints), re.compile(pattern))
    for sign, hints, pattern in [
        (
            Sign.ORDER,
            "shelter cover avoid higher boil immediately indoors inside evacuate evacuated evacuation evacuations flee",
            r"(?:take|seek) (?:shelter|cover)|shelter.in.place|avoid (?:the )?area|to higher ground|boil.water"
            r"|(?:leave|evacuate) immediately|evacuate now|stay (?:indoors|inside)|mandatory evacuation"
            r"|evacuations? order|order(?:s|ed) (?:\w+ ){0,2}evacuat|(?:ordered|told|urged) to (?:evacuate|flee)",
        ),
        (
            Sign.UNFOLDING,
            "active fired report reports right large progress just",
            r"active shooter|shots fired|reports? of|right now|at large|in progress|just (?:now|happened|heard)",
        ),
        (Sign.HINDSIGHT, "months years year", r"(?:months|years?) (?:after|ago|since|later)|last year"),
        (Sign.ALL_CLEAR, "order orders evacuation evacuations", r"\bnot? (?:\w+ ){0,3}(?:order|evacuation)"),
        (Sign.NEED, "need needs needed please", r"need(?:s|ed)? (?:help|rescue|food|water)|please help"),
        (Sign.CLOCK, "am pm m as", r"\d ?[ap]\.?m\b|\bas of\b"),
        (Sign.MEASUREMENT, _UNITS.replace("|", " "), rf"\d ?(?:{_UNITS})\b"),
        (Sign.GOOD_WISHES, "safe care", r"\b(?:stay|be|keep) safe|take care"),
        (Sign.ARGUMENT, "control climate", r"gun control|climate change"),
    ]
]


def find_signs(text: str) -> set[Sign]:
    words = set(_WORD.findall(text))
    if not _IN_IDIOMS.isdisjoint(_signs_of(words)):
        text, changes = _NO_HARM.subn(" ", text)
        words = set(_WORD.findall(text)) if changes else words
    return _signs_of(words) | {
        sign for sign, hints, pattern in _PHRASES if not hints.isdisjoint(words) and pattern.search(text)
    }


def _signs_of(words: set[str]) -> set[Sign]:
    return {_SIGN_OF_WORD[word] for word in words if word in _SIGN_OF_WORD}
