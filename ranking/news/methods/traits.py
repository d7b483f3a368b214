"""All that the starter reads in a post beside its n-grams, as named columns of 0 and 1."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from ranking.news.methods.cues import cue_names, cue_text
from twitrank.text.languages import language_for
from twitrank.text.languages.signs import Sign

_FORMS = ("link", "repost", "many tags", "many mentions", "long", "colon", "quotation")
_MANY_TAGS, _MANY_MENTIONS, _LONG = 3, 2, 200
_OF_EMERGENCIES = (Sign.HAZARD, Sign.VIOLENCE, Sign.DAMAGE, Sign.PERIL, Sign.EVACUATION, Sign.ORDER)
_COLUMN_OF_SIGN = {sign: column for column, sign in enumerate(Sign)}


class Traits(NamedTuple):
    names: tuple[str, ...]
    values: np.ndarray
    in_emergency: np.ndarray  # whether each post is about one

    def of(self, rows: np.ndarray) -> "Traits":
        return Traits(self.names, self.values[rows], self.in_emergency[rows])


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
    in_emergency = of_signs[:, [_COLUMN_OF_SIGN[sign] for sign in _OF_EMERGENCIES]].any(axis=1)
    in_emergency |= own[:, [rules.names.index(name) for name in rules.of_emergencies]].any(axis=1)
    names = (*cue_names(language), *rules.names, *_FORMS, *(f"sign of {sign}" for sign in Sign))
    return Traits(names, np.column_stack([cues, own, of_signs]), in_emergency)
