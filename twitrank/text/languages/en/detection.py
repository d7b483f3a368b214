"""How the news detector reads English: words, pairs of words, and runs of four characters."""

import re

from twitrank.text.languages.rules import DetectionRules

_PUNCTUATION = re.compile(r"""([!?:;,()"|]|\.(?!\w))""")
_PLAIN_QUOTES = str.maketrans("’‘“”\0", "''\"\" ")
_LEAD_WORDS = 10


def _ngram_text(text: str) -> str:
    """Words and punctuation with a space on each side, after a mark for the start."""
    if not text.isascii() or "\0" in text:
        text = text.translate(_PLAIN_QUOTES)
    words = " ".join(_PUNCTUATION.split(text)).split()
    return " ".join(["", "^", *words, ""])


def _lead(text: str) -> str:
    return " ".join(text.split(maxsplit=_LEAD_WORDS)[:_LEAD_WORDS])


RULES = DetectionRules(
    ngram_text=_ngram_text,
    character_ngrams=(4,),
    word_ngrams=(1, 2),
    lead=_lead,
    short_post=80,
    short_negatives_only=True,
    parody=re.compile(
        r"(?<!not a )(?<!not )\b(?:parody|satire|satirical|spoof)\b(?! (?:fan|lover|enthusiast))", re.IGNORECASE
    ),
)
