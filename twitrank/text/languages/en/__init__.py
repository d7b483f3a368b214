from twitrank.core.translation import gettext_lazy
from twitrank.text.languages.en import (
    claims,
    cues,
    detection,
    figures,
    function_words,
    headlines,
    keywords,
    tagger,
    traits,
    urgency,
)
from twitrank.text.languages.rules import Language

LANGUAGE = Language(
    code="en",
    name=gettext_lazy("English"),
    recognises=function_words.is_english,
    dictionary=function_words.dictionary,
    tagger=tagger.find_terms,
    style_words={
        "first_person": "i me my im i'm mine myself we our us",
        "second_person": "you your u ur",
        "slang": "lol lmao haha hahaha omg wtf smh fuck shit damn ass gonna wanna love hate",
    },
    cues=cues.RULES,
    traits=traits.RULES,
    detection=detection.RULES,
    headlines=headlines.RULES,
    claims=claims.RULES,
    find_figures=figures.find_figures,
    find_signs=urgency.find_signs,
    keywords=keywords.RULES,
)
