"""All that the starter reads in a post beside its n-grams, as named columns of 0 and 1."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np

from ranking.news.methods.cues import cue_names, cue_text
from twitrank.text.languages import language_for
from twitrank.text.languages.signs import Sign

_FORMS = ("link", "repost", "many tags", "many mentions", "long", "colon", "quotation")
_MANY_TAGS, _MANY_MENTIONS, _LONG = 3, 2, 200
_OF_EMERGENCIES = (Sign.HAZARD, Sign.VIOLENCE, Sign.DAMAGE, Sign.PERIL, Sign.EVACUATION, Sign.ORDER)
_NO_FACTS = (Sign.HAZARD, Sign.VIOLENCE, Sign.FRESH, Sign.SYMPATHY, Sign.HINDSIGHT)  # the other signs state one
_COLUMN_OF_SIGN = {sign: column for column, sign in enumerate(Sign)}


class Traits(NamedTuple):
    names: tuple[str, ...]
    values: np.ndarray
    in_emergency: np.ndarray  # whether each post is about one
    has_facts: np.ndarray  # whether it says more than that there is one

    def of(self, rows: np.ndarray) -> "Traits":
        return Traits(self.names, self.values[rows], self.in_emergency[rows], self.has_facts[rows])


def _forms(text: str, bare: str) -> list[object]:
    return [
        "http" in text,
        text.startswith("RT @"),
        bare.count("#") >= _MANY_TAGS,
        bare.count("@") >= _MANY_MENTIONS,
        len(bare) > _LONG,
        ":" in bare or "：" in bare,
        '"' in bare or "“" in bare,
    ]


def find_traits(texts: Sequence[str], cues: np.ndarray, signs: Sequence[Set[Sign]], language: str) -> Traits:
    rules = language_for(language).traits
    rows = [
        [*map(bool, rules.find(bare)), *_forms(text, bare)]
        for text, bare in zip(texts, map(cue_text, texts), strict=True)
    ]
    own = np.array(rows, np.float32).reshape(len(rows), len(rules.names) + len(_FORMS))
    of_signs = np.zeros((len(texts), len(Sign)), np.float32)
    for row, found in enumerate(signs):
        for sign in found:
            of_signs[row, _COLUMN_OF_SIGN[sign]] = 1
    names = (*cue_names(language), *rules.names, *_FORMS, *map(_name, Sign))
    values = np.column_stack([cues, own, of_signs])

    def any_of(chosen: Sequence[str], chosen_signs: Iterable[Sign]) -> np.ndarray:
        return values @ np.isin(names, [*chosen, *map(_name, chosen_signs)]) > 0

    has_facts = any_of(rules.of_facts, set(Sign).difference(_NO_FACTS))
    return Traits(names, values, any_of(rules.of_emergencies, _OF_EMERGENCIES), has_facts)


def _name(sign: Sign) -> str:
    return f"sign of {sign}"
