"""A post as a headline with the text that follows it, and how well it would head a story."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ranking.news.methods.figures import find_figures
from twitrank.text.languages import language_by_script
from twitrank.text.languages.rules import HeadlineParts, Language, Parts
from twitrank.text.markup import LONGEST, plain_text, reposted_handle
from twitrank.text.tokens import URL

_LONGEST_TITLE = 240
_MOST_WORDS = 20
_ENDING = 12
_OPENING = 80  # characters, which choose the language
_FEWEST_LETTERS = 4  # of its own script; fewer are a name or a quotation
_TAG_OR_HANDLE = re.compile(r"[#@]([A-Za-z]\w\w)", re.ASCII)
_PICTOGRAPHS = re.compile("[\U0001f000-\U0001faff\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\u200d\u20e3]+")


@lru_cache(maxsize=4096)
def split_headline(text: str) -> HeadlineParts:
    """At most twenty words, all the post's own and in its order."""
    plain = _PICTOGRAPHS.sub(" ", plain_text(URL.sub("\n", text[:LONGEST])))  # a link ends what comes before it
    headline = _language_of(plain).headlines.split(plain)
    return headline if headline.title else HeadlineParts(" ".join(text[:_LONGEST_TITLE].split()[:_MOST_WORDS]), "")


def name_parts(headline: HeadlineParts, actors: Sequence[str], verbs: Sequence[str]) -> Parts:
    """Of a post's terms, those that surely say who did what and where. Many headlines get none."""
    return _language_of(headline.title).headlines.find_parts(headline.title, actors, verbs)


def clarity(text: str, headline: HeadlineParts) -> float:
    """0 for a whole, impersonal statement, and lower for each fault. At -1, an editor would not print it."""
    title = headline.title
    was_cut = title[-_ENDING:] in headline.rest  # which then has the whole sentence
    borrowed_words = sum(tag in title for tag in _TAG_OR_HANDLE.findall(text[:LONGEST]))
    lost_a_toll = bool(find_figures(text)) and not find_figures(title)
    was_shouted = title != title.upper() and title.upper() in text
    blemishes = 0.3 * (bool(reposted_handle(text)) + lost_a_toll) + 0.2 * (was_cut + was_shouted)
    blemishes += 0.1 * min(borrowed_words, 4)
    return -_language_of(title).headlines.faults(title) - blemishes


def _language_of(plain: str) -> Language:
    return language_by_script(plain[:_OPENING], _FEWEST_LETTERS)
