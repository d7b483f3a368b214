from collections import Counter
from collections.abc import Mapping

from django.conf.locale import LANG_INFO

from twitrank.core.translation import gettext
from twitrank.text.languages import LANGUAGES, UNKNOWN

_LANGUAGES_NAMED = 5


def language_name(code: str) -> str:
    if code == UNKNOWN:
        return gettext("languages that were not recognised")
    return LANGUAGES.get(code) or gettext(str(LANG_INFO.get(code, {}).get("name", code)))


def describe_unscored(counts: Mapping[str, int]) -> str:
    total = sum(counts.values())
    named = [
        gettext("{count:,} in {language}", count=count, language=language_name(code))
        for code, count in Counter(counts).most_common(_LANGUAGES_NAMED)
    ]
    if len(counts) > _LANGUAGES_NAMED:
        named.append(gettext("the rest in others"))
    posts = gettext("1 post was") if total == 1 else gettext("{total:,} posts were", total=total)
    return gettext("{posts} left unscored for want of a language model: {named}.", posts=posts, named=", ".join(named))
