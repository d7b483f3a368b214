from collections import Counter
from collections.abc import Mapping

from django.conf.locale import LANG_INFO

from twitrank.text.languages import LANGUAGES, UNKNOWN

_LANGUAGES_NAMED = 5


def language_name(code: str) -> str:
    if code == UNKNOWN:
        return "languages that were not recognised"
    return LANGUAGES.get(code) or str(LANG_INFO.get(code, {}).get("name", code))


def describe_unscored(counts: Mapping[str, int]) -> str:
    total = sum(counts.values())
    named = [f"{count:,} in {language_name(code)}" for code, count in Counter(counts).most_common(_LANGUAGES_NAMED)]
    if len(counts) > _LANGUAGES_NAMED:
        named.append("the rest in others")
    posts = "1 post was" if total == 1 else f"{total:,} posts were"
    return f"{posts} left unscored for want of a language model: {', '.join(named)}."
