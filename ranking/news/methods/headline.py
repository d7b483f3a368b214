"""A post as a headline with the text that follows it, and how well it would head a story."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twitrank.text.languages import all_languages, language_by_script
from twitrank.text.languages.rules import HeadlineParts
from twitrank.text.markup import plain_text, reposted_handle
from twitrank.text.tokens import HAN

_LONGEST_TITLE = 240
_OPENING = 80  # characters, which choose the language
_FEWEST_LETTERS = 4  # of its own script; fewer are a name or a quotation
_HAN = re.compile(f"[{HAN}]")
_PICTOGRAPHS = re.compile("[\U0001f000-\U0001faff\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d]+")
_REPORTING_VERBS = {verb for language in all_languages() for verb in language.headlines.reporting_verbs}
_WORDS_A_PART = 2


class Parts(NamedTuple):
    who: list[str]
    what: list[str]
    where: list[str]


def split_headline(text: str) -> HeadlineParts:
    """Words are only ever left out (labels, links, trailing tags), never changed."""
    plain = _PICTOGRAPHS.sub(" ", plain_text(text))
    headline = language_by_script(plain[:_OPENING], _FEWEST_LETTERS).headlines.split(plain)
    return headline if headline.title else HeadlineParts(" ".join(text[:_LONGEST_TITLE].split()), "")


def name_parts(headline: HeadlineParts, actors: Sequence[str], verbs: Sequence[str], venues: Sequence[str]) -> Parts:
    """Of a post's terms, the few that a reader wants: the headline's own where it has any, and no mere "said"."""

    def few(terms: Sequence[str]) -> list[str]:
        shown = [term for term in terms if term in headline.title] or [term for term in terms if term in headline.rest]
        return shown[:_WORDS_A_PART]

    actions = [verb for verb in verbs if verb.lower() not in _REPORTING_VERBS]
    return Parts(few(actors), few(actions or verbs), few(venues))


def clarity(text: str, headline: HeadlineParts) -> float:
    """Highest for a whole, impersonal statement of about a line. Only differences between posts mean anything."""
    title = headline.title
    width = len(title) + 2 * len(_HAN.findall(title))  # such a character says as much as three letters
    faults = (
        2.0 * bool(reposted_handle(text))
        + 1.0 * (title.endswith(("…", "...")) or " RT " in title)
        + 0.7 * any(language.headlines.personal.search(title) for language in all_languages())
        + 0.5 * any(sign in title for sign in "?？")
        + 0.3 * any(sign in title for sign in "!！")
        + 0.4 * title.startswith(('"', "“"))
        + 0.4 * (title.isupper() or title[1:].islower())
        + 0.2 * min(title.count("@"), 3)
    )
    too_short, too_long = max(50 - width, 0) / 25, max(width - 100, 0) / 100
    return -faults - too_short - too_long
