"""Behavior, Actor and Venue: the words of a post that say what was done, by whom, and where."""

from typing import NamedTuple

from twitrank.text.languages import language_for
from twitrank.text.languages.rules import Term, TermRole

_LONGEST_TEXT = 1000  # a report says who, what and where at its start


class Bav(NamedTuple):
    behavior: tuple[str, ...]
    actors: tuple[str, ...]
    venues: tuple[str, ...]
    keys: tuple[str, ...]  # the paper's BAV bag of words


def find_terms(text: str, language: str, *, published: bool = False) -> list[Term]:
    """Every mention, in order. `published` asks for the paper's tagger, where the language has two."""
    rules = language_for(language)
    tagger = rules.published_tagger if published and rules.published_tagger else rules.tagger
    return tagger(text[:_LONGEST_TEXT])


def extract(text: str, language: str, *, published: bool = False) -> Bav:
    """The distinct terms of a text."""
    first: dict[str, Term] = {}
    for term in find_terms(text, language, published=published):
        first.setdefault(term.key, term)

    def written_as(role: TermRole) -> tuple[str, ...]:
        return tuple([term.written for term in first.values() if term.role is role])

    return Bav(written_as(TermRole.BEHAVIOR), written_as(TermRole.ACTOR), written_as(TermRole.VENUE), tuple(first))
