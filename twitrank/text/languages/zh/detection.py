"""How the news detector reads Chinese: runs of up to three characters."""

import re

from twitrank.text.characters import simplified
from twitrank.text.languages.rules import DetectionRules
from twitrank.text.markup import READ_MORE_LABEL

# Weibo's outlets put their headlines in 【】 and ##. A model that sees these learns the house style and little else.
_HOUSE_STYLE = re.compile(rf"[【】#\u200b\0\s]+|(?<!\.)\.*{READ_MORE_LABEL}")
_HEADLINE = re.compile("【([^】]{6,})】")
_NOT_READ = re.compile(r"[#【】\s]")
_HEADLINE_WITHIN = 80
_LEAD_CHARACTERS = 24


def _ngram_text(text: str) -> str:
    return simplified(_HOUSE_STYLE.sub("", text))


def _lead(text: str) -> str:
    opening = text[:_HEADLINE_WITHIN]
    headline = _HEADLINE.search(opening)
    return _NOT_READ.sub("", headline[1] if headline else opening)[:_LEAD_CHARACTERS]


RULES = DetectionRules(
    ngram_text=_ngram_text,
    character_ngrams=(1, 2, 3),
    word_ngrams=(),
    lead=_lead,
    short_post=30,
    short_negatives_only=False,  # against those alone, experts learn that any long post is news
    parody=re.compile("恶搞"),
)
