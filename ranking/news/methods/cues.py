"""What sets a report apart from talk, teasers and adverts, whoever posts it.

Timelines cannot teach this, since an outlet's greetings and teasers lie among its reports.
"""

import re
from collections.abc import Sequence

import numpy as np

from twitrank.text.bav import Bav
from twitrank.text.languages import language_for
from twitrank.text.tokens import URL

_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”')
_IN_EVERY_LANGUAGE = ("short", "actor", "venue", "behavior")
_LONGEST_TEXT = 1000


def cue_names(language: str) -> tuple[str, ...]:
    return (*language_for(language).cues.names, *_IN_EVERY_LANGUAGE)


def cue_text(text: str) -> str:
    return URL.sub("", text[:_LONGEST_TEXT])


def find_cues(texts: Sequence[str], bavs: Sequence[Bav], language: str) -> np.ndarray:
    """A row of 0 and 1 for each text, in the order of `cue_names`. What a post quotes is not its own voice."""
    rules = language_for(language).cues
    rows = []
    for text, bav in zip(texts, bavs, strict=True):
        text = cue_text(text)
        own_cues = rules.find(_QUOTATION.sub(" ", text))
        shared_cues = len(text) < rules.short, bav.actors, bav.venues, bav.behavior
        rows.append([*map(bool, own_cues), *map(bool, shared_cues)])
    return np.array(rows, np.float32).reshape(len(rows), len(cue_names(language)))
