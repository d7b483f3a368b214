"""Signs that an English post is urgent, or that it is not."""

import re

from twitrank.text.languages.signs import Sign

_WORD = re.compile(r"[a-z]+")
# Words of harm in their other senses.
_IDIOMS = re.compile(
    r"death (?:penalty|row|sentence|threats?|metal|star|valley|tax|wish)|(?:walking|grateful|drop|brain)[ -]dead"
    r"|dead (?:end|heat|last|wrong|serious|tired|sea)|to die for|die[sd] down|\bi'?m (?:dead|dying)"
    r"|kill(?:ed|ing|s) (?:it|me|time|jobs|(?:the |a )?(?:bill|deal|plan))\b|under fire|cease.?fire|fire sale"
    r"|shooting (?:stars?|guard)|(?:heart|panic) attacks?|attack ads?|storm of|flood of|(?:by|perfect) storm"
    r"|missing (?:you|out|the|my|a)\b|rescue (?:plan|package|deal|dogs?)|landslide (?:win|victory)"
)
_DENIED = re.compile(
    r"\bno (?:\w+ ){0,4}(?:deaths?|injur\w+|casualties|fatalities|killed|hurt|damage|tsunami)"
    r"(?:,? (?:or|nor) (?:\w+ )?\w+)?|\b(?:nobody|not) (?:was |been )?(?:killed|dead|hurt|injured)"
)


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_WORDS = {
    Sign.KILLING: _words("killed kills fatal fatally fatality fatalities drowned drowns slain massacre beheaded"),
    Sign.DEATH: _words("dead deaths died die dies death deadly deadliest killing bodies casualties perished"),
    Sign.INJURY: _words("injured injures injuring injuries wounded wounds wounding hospitalized hospitalised stabbed"),
    Sign.PERIL: _words("trapped stranded unaccounted hostage hostages kidnapped abducted sos"),
    Sign.SEARCH: _words("missing rescue rescued rescues rescuers"),
    Sign.EVACUATION: _words("evacuate evacuated evacuates evacuating evacuation evacuations lockdown curfew"),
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
        "impassable grounded shut restored reopened"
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
        "trial jury sentenced convicted guilty jailed verdict lawsuit sues inquest"
    ),
}
_ORDER = re.compile(
    r"(?:take|seek) (?:shelter|cover)|shelter.in.place|avoid (?:the )?area|to higher ground|boil.water"
    r"|(?:leave|evacuate) (?:now|immediately)|stay (?:indoors|inside)|mandatory evacuation"
    r"|evacuations? order|order(?:s|ed) (?:\w+ ){0,2}evacuat|(?:ordered|told|urged) to (?:evacuate|flee)"
)


def find_signs(text: str) -> set[Sign]:
    text = _DENIED.sub(" ", _IDIOMS.sub(" ", text))
    words = set(_WORD.findall(text))
    signs = {sign for sign, listed in _WORDS.items() if not listed.isdisjoint(words)}
    return signs | {Sign.ORDER} if _ORDER.search(text) else signs
