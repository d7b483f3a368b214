"""How English denies a report, or negates a word."""

import re

from twitrank.text.languages.rules import ClaimRules
from twitrank.text.tokens import STOP_WORDS, tokenize

_CLAIM = r"(?:alarm|reports?|rumou?rs?|claims?|story|stories)"
_DENIAL = re.compile(
    r"\b(?:den(?:y|ies|ying|ial)|denied(?! (?:bail|entry|parole|access|asylum|a |an |by ))|debunk\w*|hoax|refute[sd]?"
    r"|retract\w*|untrue|unfounded|baseless|no truth|(?:is|are|was|were) (?:false|fake)"
    rf"|(?:false|fake) {_CLAIM}|(?:dismiss|reject)\w* {_CLAIM})\b|(?:not|n't) true\b"
    r"|^\W*(?:false|fake|correction):"
)
_NEGATION = re.compile(r"(?:\b(?:not|no|never|cannot|nobody)|n't) (?!only\b|just\b)(?=((?:[\w'-]+ ?){1,4}))")
_OUTCOME = re.compile(
    r"\b(?:under control|fully contained|extinguished|all[- ]clear|found (?:alive|safe)|reopen(?:s|ed)"
    r"|all \w+ (?:\w+ )?(?:rescued|freed|accounted for)"
    r"|(?:warning|alert|order|lockdown|curfew)s? (?:\w+ ){0,2}(?:lifted|cancell?ed))\b"
)
_FILLERS = STOP_WORDS | set(tokenize("one yet longer ever actually currently going"))


def _negated(text: str) -> list[str]:
    """After each negation, the first word with a meaning of its own."""
    negated = []
    for phrase in _NEGATION.findall(text):
        negated += [token for token in tokenize(phrase) if token not in _FILLERS][:1]
    return negated


RULES = ClaimRules(main_point=lambda text: text, denial=_DENIAL, outcome=_OUTCOME, negated=_negated)
