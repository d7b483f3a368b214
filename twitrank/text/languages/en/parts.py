"""Who did what, and where, in an English headline. Each is given only where the words around it leave no doubt."""

import re
from collections.abc import Sequence

from twitrank.text.languages.en.clauses import first_verb
from twitrank.text.languages.en.lexicon import NOT_NAMES, look_up
from twitrank.text.languages.rules import Parts
from twitrank.text.places import find_places

# They say nothing without what follows them.
_EMPTY_VERBS = frozenset(
    "says said tells told reports reported writes makes made takes taken gets gives given goes holds held".split()  # noqa: SIM905
)
_TOPIC = re.compile(r"(?:\S+ ){0,2}\S+: ")  # "Harbour fire: ..."
_HELPERS = re.compile(r"(?:(?:is|are|was|were|has|have|had|been|be|will|to) )*")
_TITLES = re.compile(r"(?:The )?(?:[A-Z][\w.-]* ){0,3}")
_NOT_CERTAIN = re.compile(r"\b(?:not|no|never|may|might|could|would|should|can|if)\b|n['’]t\b|\?")
_SUBORDINATE = re.compile(r"\b(?:who|that|which|after|as|when|while|where|to|how|why|what)\b|[,\"“]", re.IGNORECASE)
_LOCATIVE = re.compile(
    r"\b(?:in|near|across|outside|off|hits?|strikes?|rocks?|batters?|lashes|slams) (?:the )?(?:[a-z]+ern |central )?$",
    re.IGNORECASE,
)
_ENDS_A_NAME = re.compile(r"$|[,.:;!]| (?![A-Z])")
_AFTER_IN = re.compile(r"\b(?:in|near|off) ([A-Z][a-z]{3,})(?=$|[,.;]| (?:after|as|and|on|with|at) )")
_PLACES_SHOWN = 2


def find_parts(title: str, actors: Sequence[str], verbs: Sequence[str]) -> Parts:
    clause = title[topic.end() :] if (topic := _TOPIC.match(title)) else title
    subject, verb = _subject_and_verb(clause, verbs)
    who = [name for name in actors if subject.endswith(name) and _TITLES.fullmatch(subject.removesuffix(name))]
    who += [mention.name for mention in find_places(subject) if mention.name == subject.removeprefix("The ")]
    what = [verb] if who and verb not in _EMPTY_VERBS else []
    return Parts(sorted(who, key=len)[-1:], what, _where(title))


def _subject_and_verb(clause: str, verbs: Sequence[str]) -> tuple[str, str]:
    """Where the tagger and the rough rule agree on the main verb. Title Case hides the names, and so the subject."""
    first = first_verb(clause)
    if not first or _NOT_CERTAIN.search(clause) or _SUBORDINATE.search(clause, 0, first.start()):
        return "", ""
    helpers = _HELPERS.match(clause, first.start())
    assert helpers  # it can match nothing
    verb = clause[helpers.end() :].partition(" ")[0].rstrip(",;:")
    is_finite = verb.endswith(("s", "ed")) or bool(helpers[0])
    return (clause[: first.start()].rstrip(), verb) if verb in verbs and is_finite else ("", "")


def _where(title: str) -> list[str]:
    """Known places after a word such as "in" or "hits", and after the surest of those, names that mean nothing else."""
    known = [each for each in find_places(title) if _LOCATIVE.search(title, 0, each.start)]
    names = [each.name for each in known if _ENDS_A_NAME.match(title, each.end)]
    if not names and not title.istitle():
        names = [name for name in _AFTER_IN.findall(title) if _is_only_a_name(name)]
    return list(dict.fromkeys(names))[:_PLACES_SHOWN]


def _is_only_a_name(name: str) -> bool:
    return not look_up(name).tag and name.lower() not in NOT_NAMES
