"""Tells English and Chinese from everything else, cheaply enough to run on every stored post."""

import re

from twitrank.text.tokens import HAN, URL

LANGUAGES = {"en": "English", "zh": "Chinese"}
UNKNOWN = "und"

_HAN_RUN = re.compile(f"[{HAN}]+")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\uac00-\ud7af]")
_MENTION = re.compile(r"@\w+")

_ENGLISH = frozenset(
    "the and of to is for that with you this it on at are was be have has from by my not will in after as says".split()  # noqa: SIM905
)
# Frequent in Spanish, Portuguese, French, German, Dutch, Italian, Indonesian, Tagalog or Turkish, and rare in English.
_NOT_ENGLISH = frozenset(
    "que de el los las por para una con del en es se lo y não um uma com em da na é les le des est et une pour dans "  # noqa: SIM905
    "du je pas sur und der ist nicht ich das mit ein für von zu het een ik niet voor op di che il non sono della "
    "yang dan ini itu aku ada untuk dengan ang mga ng sa ko naman bir ve bu için".split()
)


def guess_language(text: str, declared: str = "") -> str:
    """The platform's word where it gave one; otherwise "en", "zh", "ja", or UNKNOWN for any other language."""
    code = declared.replace("_", "-").partition("-")[0].lower()
    if len(code) == 2:
        return code
    if not text.isascii():
        han = sum(map(len, _HAN_RUN.findall(text)))
        if len(_KANA.findall(text)) > max(han / 4, 1):
            return "ja"
        other = len(_OTHER_SCRIPT.findall(text))
        if han >= 20 and han > other:
            return "zh"
        if han or other:
            latin = len(_LATIN_WORD.findall(_MENTION.sub("", URL.sub("", text))))
            if max(han, other / 3) >= latin:
                return "zh" if han > other / 3 else UNKNOWN
    words = text.lower().split()
    foreign = len(_NOT_ENGLISH.intersection(words))
    return UNKNOWN if foreign > 1 and foreign > len(_ENGLISH.intersection(words)) else "en"
