import re
from datetime import timedelta, timezone

from twitrank.core.translation import gettext_lazy
from twitrank.text.languages.rules import Language
from twitrank.text.languages.zh import claims, cues, detection, figures, headlines, keywords, tagger, traits, urgency
from twitrank.text.tokens import HAN

LANGUAGE = Language(
    code="zh",
    name=gettext_lazy("Chinese"),
    script=re.compile(f"[{HAN}]+"),
    time_zone=timezone(timedelta(hours=8)),
    zone_hours={"CST": 8},
    tagger=tagger.find_terms,
    published_tagger=tagger.find_tagged_terms,
    style_words={"first_person": "我", "second_person": "你", "slang": "哈"},
    cues=cues.RULES,
    traits=traits.RULES,
    detection=detection.RULES,
    headlines=headlines.RULES,
    claims=claims.RULES,
    find_figures=figures.find_figures,
    find_signs=urgency.find_signs,
    keywords=keywords.RULES,
)
