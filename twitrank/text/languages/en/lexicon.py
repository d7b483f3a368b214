"""What is known about one English word, out of context."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

_NEVER_NAMES = (
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december jan feb aug sept oct nov dec i rt mt via amp breaking video watch live "
    "update photo photos exclusive ceo tv ok lol omg icymi am pm et est gmt mr mrs ms dr sen rep gov gen sir "
    "president president-elect prime minister senator governor mayor judge mp mps premier deputy chief chair chairman "
    "secretary leader opinion christmas internet web covid covid-19 ebola coronavirus"
)
_PEOPLES = (
    "american british english french german russian chinese japanese korean indian israeli palestinian iranian iraqi "
    "syrian turkish ukrainian european african asian australian canadian mexican brazilian italian spanish greek "
    "egyptian afghan pakistani nigerian scottish irish dutch swiss swedish polish kurdish muslim jewish christian "
    "catholic arab republican democrat democratic"
)
NOT_NAMES = frozenset([*_NEVER_NAMES.split(), *_PEOPLES.split(), *(f"{people}s" for people in _PEOPLES.split())])
_ADJECTIVE_ENDINGS = ("al", "ic", "ian", "ist", "ile", "ern", "ble", "th")


class Word(NamedTuple):
    lower: str
    capitalised: bool
    tag: str  # the likeliest Penn Treebank tag of the lower-case form, "" for no ordinary word
    verb: str  # its infinitive, if it can be a verb

    @property
    def known_name(self) -> bool:
        """The dictionary has it capitalised, as a name. Looked up late, since few words are asked."""
        return _is_known_name(self.lower)


@cache
def _listed_tags() -> dict[str, str]:
    tags: dict[str, str] = {}
    tag = ""
    for line in Path(__file__).with_name("word_classes.txt").read_text("utf-8").splitlines():
        if line.startswith(" "):
            tags |= dict.fromkeys(line.split(), tag)
        else:
            tag = line
    return tags


def listed_tag(lower: str) -> str:
    """The tag of a small or common word, or "". Unlike `look_up`, it loads no dictionary."""
    return _listed_tags().get(lower, "")


@lru_cache(maxsize=200_000)
def look_up(written: str) -> Word:
    from lemminflect import getAllLemmas  # slow to load, and web processes seldom need it

    lower = written.lower()
    lemmas = getAllLemmas(lower)
    verb = lemmas.get("VERB", ("",))[0]
    listed = listed_tag(lower)
    tag = listed if listed not in ("", "NNP") else _likeliest_tag(lower, verb, lemmas)
    if not tag and "-" in lower and all(part and look_up(part).tag for part in lower.split("-")):
        tag = "JJ"
    return Word(lower, written != lower, tag, verb)


@lru_cache(maxsize=200_000)
def _is_known_name(lower: str) -> bool:
    from lemminflect import getAllLemmas

    return listed_tag(lower) == "NNP" or bool(getAllLemmas(lower.capitalize(), "PROPN"))


def _likeliest_tag(word: str, verb: str, lemmas: dict[str, tuple[str, ...]]) -> str:
    """A word's ending decides first. Failing that, a noun is likelier than an adjective, and both than a verb."""
    if verb and word != verb and not word.endswith("s"):
        return "VBG" if word.endswith("ing") else "VBD"
    if "ADJ" in lemmas and word.endswith(_ADJECTIVE_ENDINGS):
        return "JJ"
    is_mostly_verb = listed_tag(verb) == "VB"
    if "NOUN" in lemmas and not is_mostly_verb:
        return "NN" if word in lemmas["NOUN"][:1] else "NNS"
    if "ADJ" in lemmas and not is_mostly_verb:
        return "JJ"
    if verb:
        return "VB" if word == verb else "VBZ"
    return "RB" if "ADV" in lemmas else ""
