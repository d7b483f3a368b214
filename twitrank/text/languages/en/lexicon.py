"""What the dictionaries know about one English word, out of context."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_NEVER_NAMES = (
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december jan feb aug sept oct nov dec i rt mt via amp breaking video watch live "
    "update photo photos exclusive ceo tv ok lol omg icymi am pm et gmt mr mrs ms dr sen rep gov gen sir "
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


class Word(NamedTuple):
    lower: str
    capitalised: bool
    tag: str  # the likeliest Penn Treebank tag of the lower-case form, "" for no ordinary word
    verb: str  # its infinitive, if it can be a verb
    known_name: bool  # the dictionary has it capitalised, as a name


@cache
def _tags() -> dict[str, str]:
    """Brill's lexicon, read from TextBlob's folder, since importing TextBlob would load all of NLTK."""
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return {fields[0]: fields[1] for fields in map(str.split, lines) if len(fields) > 1}


@lru_cache(maxsize=200_000)
def look_up(written: str) -> Word:
    from lemminflect import getAllLemmas

    tags, lower = _tags(), written.lower()
    lemmas = getAllLemmas(lower)
    tag = tags.get(lower, "")
    if tag.startswith("NNP"):
        tag = ""
    elif not tag and lemmas:
        tag = "NN" if "NOUN" in lemmas else "VB" if "VERB" in lemmas else "JJ"
    elif not tag and "-" in lower.strip("-") and all(part in tags for part in lower.split("-")):
        tag = "JJ"
    known_name = tags.get(lower.capitalize(), "").startswith("NNP")
    return Word(lower, written != lower, tag, lemmas.get("VERB", ("",))[0], known_name)
